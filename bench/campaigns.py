"""Runs misfold for the benchmarks."""

import json
import os
import shutil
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


def fuzz(*flags: str, keep: Path | None = None, program: str = MISFOLD) -> tuple[Json, list[Json]]:
    """Runs a campaign, and returns its summary and findings.

    With `keep`, the campaign stays in that folder, and one that finished there is only read.
    """
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        # A running campaign has a summary too, without its workers' time.
        finished = folder / "finished"
        if not finished.exists():
            shutil.rmtree(folder, ignore_errors=True)
            command = [program, "fuzz", f"--out={folder}", *flags]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            if run.returncode > 1:
                sys.exit(run.stdout + run.stderr)
            finished.touch()
        findings = [json.loads(p.read_bytes()) for p in folder.glob("findings/*/case.json")]
        return json.loads((folder / "summary.json").read_bytes()), findings


def kept(folder: str | None, *parts: object) -> Path | None:
    """Where `--keep` puts the campaign that these parts name."""
    return Path(folder, "-".join(map(str, parts))) if folder else None
