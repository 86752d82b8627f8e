"""The builds of misfold that a benchmark compares."""

import functools
import subprocess
from dataclasses import dataclass
from pathlib import Path

from campaigns import MISFOLD, ROOT, Json, fuzz, kept


@dataclass(frozen=True)
class Program:
    name: str
    path: str

    def search(
        self, target: str, *flags: str, keep: str | None = None, rediscovers: bool = True
    ) -> tuple[Json, list[Json]]:
        """Runs a campaign of one job. By default it gets no help from reproducers/."""
        _set_up(self.path, target)
        if rediscovers and "--rediscover" in _help(self.path):
            flags = (*flags, "--rediscover")
        folder = kept(keep, self.name, target, *flags)
        return fuzz(f"--target={target}", "--jobs=1", *flags, keep=folder, program=self.path)


@functools.cache
def _help(path: str) -> str:
    return subprocess.check_output([path, "fuzz", "--help"], text=True)


@functools.cache
def _set_up(path: str, target: str) -> None:
    subprocess.run([path, "setup", target], check=True, capture_output=True)


def _build(commit: str) -> Program:
    git = ["git", "-C", str(ROOT)]
    name = subprocess.check_output([*git, "rev-parse", "--short", commit], text=True).strip()
    folder = ROOT / "build/commits" / name
    if not (folder / "build/misfold").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output([*git, "archive", name])
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        subprocess.run([folder / "scripts/build"], check=True, stdout=subprocess.DEVNULL)
    return Program(name, str(folder / "build/misfold"))


def programs_for(against: str) -> list[Program]:
    """The working tree comes last. `against` is a commit, a program, or empty."""
    tree = Program("this tree", MISFOLD)
    if not against:
        return [tree]
    other = Program(Path(against).name, against) if Path(against).is_file() else _build(against)
    return [other, tree]
