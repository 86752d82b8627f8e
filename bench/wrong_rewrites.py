"""Starts the package `misses` in an environment that has onnx and NumPy."""

import os
import subprocess
import sys
import tempfile

from campaigns import CACHE, ROOT

ENVIRONMENT = "onnxoptimizer@0.4.2"


def bench_misses(pairs: int, seed: int, keep: str | None, formats: list[str]) -> None:
    python = CACHE / ENVIRONMENT / "venv/bin/python"
    if not python.exists():
        sys.exit(f"this needs `misfold setup {ENVIRONMENT}`")
    if pairs < 1:
        sys.exit("--pairs must be at least 1")
    modules = os.pathsep.join(str(ROOT / path) for path in ("bench", "workers/common/python"))
    with tempfile.TemporaryDirectory() as folder:
        status = subprocess.call(
            [python, "-m", "misses", keep or folder, str(pairs), str(seed), *formats],
            env={**os.environ, "PYTHONPATH": modules, "PYTHONDONTWRITEBYTECODE": "1"},
        )
    if status != 0:
        sys.exit(status)
