"""Runs misfold for the benchmarks."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MISFOLD = os.environ.get("MISFOLD", str(ROOT / "build/misfold"))
CACHE = Path(
    os.environ.get("MISFOLD_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "misfold")
)
SEEDS = range(1, 11)

Json = dict[str, Any]


def fuzz(*flags: str) -> tuple[Json, list[Json]]:
    """Runs a campaign, and returns its summary and findings."""
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(
            [MISFOLD, "fuzz", "--out", folder, *flags], capture_output=True, text=True, check=False
        )
        if run.returncode > 1:
            sys.exit(run.stdout + run.stderr)
        findings = [json.loads(p.read_bytes()) for p in Path(folder).glob("findings/*/case.json")]
        return json.loads(Path(folder, "summary.json").read_bytes()), findings
