"""What the tests that drive build/misfold from outside share."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MISFOLD_BUILD", ROOT / "build"))
CACHE = Path(
    os.environ.get("MISFOLD_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "misfold")
)
SKIPPED_STATUS = 77


class TestCase(unittest.TestCase):
    """A test with a folder of its own."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="misfold test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def execute(
        self, *command: str | Path, status: int | None = 0
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command in the test's folder, and checks its exit status unless that is None."""
        run = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", check=False
        )
        if status is not None:
            self.assertEqual(
                run.returncode, status, f"{command}\n{run.stdout[-4000:]}{run.stderr[-4000:]}"
            )
        return run

    def misfold(
        self, *arguments: str | Path, status: int | None = 0
    ) -> subprocess.CompletedProcess[str]:
        return self.execute(BUILD / "misfold", *arguments, status=status)

    def require(self, present: object, what: str) -> None:
        """Skips without it, and in CI fails."""
        if present:
            return
        if os.environ.get("CI"):
            self.fail(f"{what} is missing, and in CI no test may skip")
        self.skipTest(f"{what} is missing")

    def require_target(self, label: str) -> Path:
        """Returns the target's folder in the cache."""
        name, _, version = label.partition("@")
        if name.startswith("torch"):  # To ask for it by name would start it, which takes seconds.
            ready = re.findall(rf"^{name} .* ready: (.*)$", self.misfold("targets").stdout, re.M)
            self.require(version in "".join(ready), label)
        else:
            self.require(self.misfold("targets", label, status=None).returncode == 0, label)
        return CACHE / label


def product_facts(name: str) -> dict[str, Any]:
    facts: dict[str, Any] = json.loads((ROOT / "workers" / name / "product.json").read_text())
    return facts


def tested_label(name: str) -> str:
    return f"{name}@{product_facts(name)['tested_version']}"


def import_as_worker(name: str, python_of: str = "") -> None:
    """Lets a test import what the worker can. It starts again in the Python of its install."""
    facts = product_facts(name)
    sys.path[:0] = [str(ROOT / folder) for folder in [f"workers/{name}", *facts["shares"]]]
    label = tested_label(python_of or name)
    python = CACHE / label / "venv/bin/python"
    if sys.executable == str(python):
        return
    if not python.exists():
        print(f"{label} is missing, and in CI no test may skip")
        sys.exit(1 if os.environ.get("CI") else SKIPPED_STATUS)
    os.execv(python, [str(python), "-B", *sys.argv])


def main() -> None:
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(SKIPPED_STATUS if result.skipped else 0)
