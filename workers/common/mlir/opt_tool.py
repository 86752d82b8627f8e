"""Runs many MLIR modules through an `opt` tool, each with a pipeline of its own."""

import contextlib
import os
import re
import resource
import signal
import socket
import struct
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

SEPARATOR = "// -----\n"
MODULE_START = '"builtin.module"() ({\n'
EMPTY_MODULE = MODULE_START + "^bb0:\n}) : () -> ()\n"
# Each part of the input gets a new MLIR context, and one error loses all of the part.
MODULES_PER_PART = 64
FEW_MODULES = 4
SECONDS_PER_RUN = 3
BYTES_PER_SECOND = 500_000
MOST_BYTES_REMEMBERED = 8 << 20

_FLAGS = [
    "--mlir-disable-threading",
    "--mlir-print-op-generic",
    "--mlir-print-local-scope",
    "--mlir-print-op-on-diagnostic=false",
    "--allow-unregistered-dialect",
    "--split-input-file",
    "--run-reproducer",
]
# LLVM deletes its output files when it crashes. This name cannot be deleted.
_LOG_FLAG = "--log-actions-to=/proc/self/fd/2"
_VALUE = re.compile(r"%(?:arg)?\d+")
_ERROR = re.compile(
    r"^(?:within split at [^\n]*?:(\d+) offset )?[^\n]*?:(\d+):\d+: error: (.*)", re.M
)


@dataclass(frozen=True)
class Job:
    """A builtin.module in generic form, and the passes to run on it."""

    module: str
    # What stands within `builtin.module(...)` in a pipeline.
    passes: str
    # Whether a malformed result is a failure. The input is always verified.
    verifies: bool = True


@dataclass(frozen=True)
class Result:
    """The module afterwards, or a failure under its name in misfold's protocol."""

    module: str = ""
    failure: str = ""
    message: str = ""


def renumbered(module: str) -> str:
    """Numbers values from 0, so that equal modules have equal texts."""
    names: dict[str, str] = {}
    return _VALUE.sub(lambda old: names.setdefault(old[0], f"%{len(names)}"), module)


def text_of(descriptor: int) -> str:
    return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")


def empty(descriptor: int) -> None:
    os.ftruncate(descriptor, 0)
    os.lseek(descriptor, 0, os.SEEK_SET)


def _environment() -> dict[str, str]:
    # Naming the frames of a crash would take seconds.
    return {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}


def _fork_server_library() -> str:
    """Builds fork_server.cc once. Empty without a compiler, and then each run starts anew."""
    source = Path(__file__).with_name("fork_server.cc")
    library = source.with_suffix(".so")
    if not library.exists():
        unfinished = source.with_suffix(f".{os.getpid()}")
        flags = ["-shared", "-fPIC", "-O1", "-fno-exceptions", "-U_FORTIFY_SOURCE"]
        try:
            subprocess.run(
                [os.environ.get("CXX", "c++"), *flags, source, "-o", unfinished], check=True
            )
        except (OSError, subprocess.CalledProcessError):
            return ""
        unfinished.replace(library)
    return str(library)


class _Process:
    """One command line, run again and again on text that it reads from standard input."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._files = [os.memfd_create(name) for name in ("in", "out", "errors")]
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                command,
                stdin=self._files[0],
                stdout=self._files[1],
                stderr=self._files[2],
                pass_fds=[theirs.fileno()],
                env=_environment()
                | {
                    "LD_PRELOAD": _fork_server_library(),
                    "MISFOLD_FORK_SERVER": str(theirs.fileno()),
                },
            )
        # A tool that is linked statically ignores the library, and just ends.
        self._forks = bool(self._socket.recv(4))

    def run(self, text: str) -> tuple[int, str, str]:
        """Returns the exit status or the negated signal, the output and the errors."""
        for file in self._files:
            empty(file)
        os.pwrite(self._files[0], text.encode(), 0)
        seconds = SECONDS_PER_RUN + len(text) // BYTES_PER_SECOND
        status = self._fork(seconds) if self._forks else self._start(seconds)
        return status, text_of(self._files[1]), text_of(self._files[2])

    def _fork(self, seconds: int) -> int:
        self._socket.sendall(struct.pack("i", seconds))
        return os.waitstatus_to_exitcode(struct.unpack("i", self._socket.recv(4))[0])

    def _start(self, seconds: int) -> int:
        return subprocess.call(
            self._command,
            stdin=self._files[0],
            stdout=self._files[1],
            stderr=self._files[2],
            env=_environment(),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )


def death(status: int, errors: str) -> Result:
    if -status in (signal.SIGKILL, signal.SIGPROF):
        return Result(failure="hang", message="it ran out of CPU time")
    causes = [line for line in errors.splitlines() if re.search("Assertion|ERROR|UNREACH", line)]
    end = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else "no output"
    return Result(failure="crash", message=": ".join([end, *causes[:1]]))


def parts_of(jobs: Sequence[Job], size: int) -> list[list[Job]]:
    """Groups of jobs that can be joined."""
    by_passes = defaultdict(list)
    for job in jobs:
        by_passes[job.passes, job.verifies].append(job)
    return [
        alike[start : start + size]
        for alike in by_passes.values()
        for start in range(0, len(alike), size)
    ]


def joined(part: Sequence[Job]) -> Job:
    """One job, whose module holds all of theirs."""
    module = "".join([MODULE_START, *(job.module for job in part), "}) : () -> ()\n"])
    passes = f"builtin.module({part[0].passes})" if part[0].passes else ""
    return Job(module, passes, part[0].verifies)


def _part_text(part: Sequence[Job]) -> str:
    job = joined(part)
    settings = f"disable_threading: true, verify_each: {str(job.verifies).lower()}"
    return (
        f"{job.module}{{-# external_resources: {{mlir_reproducer: "
        f'{{pipeline: "builtin.module({job.passes})", {settings}}}}} #-}}\n'
    )


def _job_at(part: Sequence[Job], line: int) -> Job | None:
    line -= MODULE_START.count("\n")
    for job in part:
        if 0 < line <= job.module.count("\n"):
            return job
        line -= job.module.count("\n")
    return None


def modules_of(part: str) -> list[str]:
    """The modules within the outer one, at the indentation that they were sent with."""
    inner = part[part.find(MODULE_START) + len(MODULE_START) - 1 : part.rfind("\n})") + 1]
    bodies = inner.replace("\n  ", "\n").split('\n"builtin.module"')[1:]
    return [f'"builtin.module"{body.rstrip()}\n' for body in bodies]


class Tool(ABC):
    """Runs jobs, and remembers their results."""

    # Whether a call costs so much that jobs should be added which may not be needed.
    is_slow_to_call = True

    def __init__(self) -> None:
        self._results: dict[Job, Result] = {}
        self._bytes = 0

    def forget(self, only_if_full: bool = False) -> None:
        """Until this is called, no job runs twice."""
        if not only_if_full or self._bytes > MOST_BYTES_REMEMBERED:
            self._results.clear()
            self._bytes = 0

    def run(self, jobs: Sequence[Job]) -> list[Result]:
        """One result for each job. A job that fails does not affect the others."""
        if new := [job for job in dict.fromkeys(jobs) if job not in self._results]:
            self._bytes += sum(len(job.module) for job in new)
            self._add_results(new)
        return [self._results[job] for job in jobs]

    @abstractmethod
    def _add_results(self, jobs: list[Job]) -> None: ...


class OptTool(Tool):
    """mlir-opt, or any tool that is built on MlirOptMain."""

    def __init__(self, command: Sequence[str]) -> None:
        super().__init__()
        self._command = [*command, *_FLAGS]

    @cached_property
    def _process(self) -> _Process:
        return _Process(self._command)

    @cached_property
    def _logging_process(self) -> _Process:
        return _Process([*self._command, _LOG_FLAG])

    def log_of(self, job: Job) -> str:
        """The patterns that the job tries."""
        status, _, log = self._logging_process.run(_part_text([job]))
        return log if status >= 0 or status == -signal.SIGKILL else self._log_of_crash(job)

    def _log_of_crash(self, job: Job) -> str:
        """A crash loses what the tool has buffered. It buffers nothing for a terminal."""
        terminal, theirs = os.openpty()
        chunks = []
        with tempfile.TemporaryFile("w+") as text, open(terminal, "rb", buffering=0) as printed:
            text.write(_part_text([job]))
            text.seek(0)
            with subprocess.Popen(
                [*self._command, _LOG_FLAG],
                stdin=text,
                stdout=subprocess.DEVNULL,
                stderr=theirs,
                env=_environment(),
            ):
                os.close(theirs)
                # Reading fails once the tool has ended.
                with contextlib.suppress(OSError):
                    while chunk := printed.read(1 << 16):
                        chunks.append(chunk)
        return b"".join(chunks).decode(errors="replace")

    def _add_results(self, jobs: list[Job]) -> None:
        parts = parts_of(jobs, MODULES_PER_PART)
        while parts:
            parts = self._run_parts(parts)

    def _run_parts(self, parts: list[list[Job]]) -> list[list[Job]]:
        """Returns the parts that are left to run."""
        texts = [_part_text(part) for part in parts]
        status, output, errors = self._process.run(SEPARATOR.join(texts))
        outputs = output.split(SEPARATOR)
        if status < 0 or len(outputs) != len(parts):
            if len(parts) == len(parts[0]) == 1:
                self._results[parts[0][0]] = death(status, errors)
                return []
            whole = parts if len(parts) > 1 else [[job] for job in parts[0]]
            middle = len(whole) // 2
            return self._run_parts(whole[:middle]) + self._run_parts(whole[middle:])
        # An error gives the line at which its part starts, and its line within the part.
        first_errors: dict[int, tuple[int, str]] = {}
        for start, line, message in _ERROR.findall(errors) if status != 0 else []:
            first_errors.setdefault(int(start or 1), (int(line), message))
        left = []
        start = 1
        for part, text, printed in zip(parts, texts, outputs, strict=True):
            modules = modules_of(printed)
            if len(modules) == len(part):
                self._results.update(zip(part, map(Result, modules), strict=True))
            else:
                line, message = first_errors.get(start, (0, errors.partition("\n")[0]))
                left += self._without_culprit(part, line - (start > 1), message)
            start += text.count("\n") + (start > 1)
        return left

    def _without_culprit(self, part: list[Job], line: int, message: str) -> list[list[Job]]:
        """A run costs as much as several parts, so a few jobs get a part each."""
        culprit = part[0] if len(part) == 1 else _job_at(part, line)
        if culprit is None:
            return [part[: len(part) // 2], part[len(part) // 2 :]]
        self._results[culprit] = Result(failure="invalid-output", message=message)
        rest = [job for job in part if job is not culprit]
        return [[job] for job in rest] if len(rest) <= FEW_MODULES else [rest]
