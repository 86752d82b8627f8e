"""Runs the `misfold` command that comes with this package."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

PROGRAM = Path(__file__).parent / "bin" / "misfold"

# The exit statuses of docs/reference.md that come with a result.
PASSED, FAILED, NOT_JUDGED = 0, 1, 4
_FAULTS = (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV)

StrPath: TypeAlias = str | os.PathLike[str]
Flag: TypeAlias = StrPath | float | Sequence[str] | Mapping[str, object] | None


class Error(Exception):
    """misfold could not do the work: the input is bad, or the target cannot start."""


@dataclass(frozen=True)
class Output:
    status: int
    text: str
    # What the command said on standard error, without its progress lines.
    notices: str


def flag_words(flags: Mapping[str, Flag]) -> list[str]:
    """Spells keywords as flags. Only the command knows which flags there are."""
    words: list[str] = []
    for keyword, value in flags.items():
        flag = "--" + keyword.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, Mapping):
            # A range has two ends, and all else that has parts is a list.
            separator = ":" if keyword == "range" else ","
            words += [f"{flag}={key}={_joined(part, separator)}" for key, part in value.items()]
        elif value is not None and value is not False:
            words.append(f"{flag}={_joined(value, ',')}")
    return words


def _joined(value: object, separator: str) -> str:
    if isinstance(value, list | tuple):
        return separator.join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


@contextlib.contextmanager
def _children_awaited() -> Iterator[None]:
    """While SIGCHLD is ignored, every child seems to exit with 0."""
    if signal.getsignal(signal.SIGCHLD) != signal.SIG_IGN:
        yield
        return
    if threading.current_thread() is not threading.main_thread():
        raise Error("this program ignores SIGCHLD, so only its main thread can call misfold")
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)


def run(
    *words: StrPath,
    wait: Callable[["subprocess.Popen[bytes]"], object] = subprocess.Popen.wait,
    pass_fds: Sequence[int] = (),
) -> Output:
    """Runs the command, and calls `wait`, which returns when it has ended."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, _children_awaited():
        with subprocess.Popen(
            [PROGRAM, *words],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            pass_fds=pass_fds,
            env={**os.environ, "MISFOLD_PARENT": str(os.getpid())},
        ) as process:
            try:
                wait(process)
            finally:
                process.terminate()
        out.seek(0)
        err.seek(0)
        text, errors = (file.read().decode(errors="replace") for file in (out, err))
    _, marker, rest = errors.partition("misfold: ")
    notices = rest.replace("\nmisfold: ", "\n").strip() if marker else ""
    if process.returncode < 0:
        raise Error(f"{_death_by(-process.returncode)}\n{notices}".rstrip())
    if process.returncode not in (PASSED, FAILED, NOT_JUDGED):
        raise Error(notices or errors.strip() or f"misfold ended with status {process.returncode}")
    return Output(process.returncode, text, notices)


def _death_by(number: int) -> str:
    death = f"the misfold command died of signal {number} ({signal.strsignal(number)})"
    if number == signal.SIGKILL:
        return f"{death}. The kernel sends that when the machine runs out of memory."
    if number in _FAULTS:
        return (
            f"{death}. That is a bug in misfold, and says nothing of your graph or rewrite. "
            "Please report it, with the call that led to it."
        )
    return f"{death}, which was sent to it from outside."


def warn(output: Output) -> None:
    if output.notices:
        warnings.warn(f"misfold: {output.notices}", stacklevel=3)


def main() -> None:
    """The `misfold` that pip puts on PATH."""
    # Python ignores these, and the command would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["misfold", *sys.argv[1:]])
