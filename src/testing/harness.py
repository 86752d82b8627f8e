"""What the tests that drive build/misfold from outside share."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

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
        if label.startswith("torch@"):  # To ask for it by name would start it, which takes seconds.
            ready = re.findall(r"^torch .* ready: (.*)$", self.misfold("targets").stdout, re.M)
            self.require(label.removeprefix("torch@") in "".join(ready), label)
        else:
            self.require(self.misfold("targets", label, status=None).returncode == 0, label)
        return CACHE / label


def main() -> None:
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(SKIPPED_STATUS if result.skipped else 0)
