"""Starts the package `models` in an environment of its own, which it makes on the first run."""

import os
import subprocess
import sys
from pathlib import Path

from campaigns import CACHE, ROOT

PACKAGES = ["huggingface_hub", "onnx==1.24.0", "onnxruntime==1.26.0", "sympy"]
UNAVAILABLE_STATUS = 77


def environment(folder: Path) -> Path:
    """Returns its Python."""
    python = folder / "bin/python"
    ready = folder / "ready"
    if not ready.exists():
        subprocess.check_call([sys.executable, "-m", "venv", folder])
        install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([python, *install, *PACKAGES]) != 0:
            sys.exit(UNAVAILABLE_STATUS)
        ready.touch()
    return python


def bench_models(parts: list[str], keep: str | None, exporter: str, seed: int) -> None:
    folder = Path(keep) if keep else CACHE / "models"
    status = subprocess.call(
        [environment(folder / "venv"), "-B", "-m", "models", folder, exporter, str(seed), *parts],
        env={**os.environ, "PYTHONPATH": str(ROOT / "bench"), "OPENBLAS_NUM_THREADS": "1"},
    )
    if status != 0:
        sys.exit(status)
