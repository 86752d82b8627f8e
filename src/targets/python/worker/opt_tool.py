"""Runs many MLIR modules through an `opt` tool, each with a pipeline of its own."""

import os
import re
import resource
import signal
import socket
import struct
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

SEPARATOR = "// -----\n"
MODULE_START = '"builtin.module"() ({\n'
EMPTY_MODULE = MODULE_START + "^bb0:\n}) : () -> ()\n"
# Each part of the input gets a new MLIR context, and one error loses all of the part.
MODULES_PER_PART = 64
SECONDS_PER_RUN = 3
BYTES_PER_SECOND = 500_000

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
                env=self._environment()
                | {
                    "LD_PRELOAD": _fork_server_library(),
                    "MISFOLD_FORK_SERVER": str(theirs.fileno()),
                },
            )
        # A tool that is linked statically ignores the library, and just ends.
        self._forks = bool(self._socket.recv(4))

    @staticmethod
    def _environment() -> dict[str, str]:
        # Naming the frames of a crash would take seconds.
        return {**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"}

    def run(self, text: str) -> tuple[int, str, str]:
        """Returns the exit status or the negated signal, the output and the errors."""
        for file in self._files:
            os.ftruncate(file, 0)
            os.lseek(file, 0, os.SEEK_SET)
        os.pwrite(self._files[0], text.encode(), 0)
        seconds = SECONDS_PER_RUN + len(text) // BYTES_PER_SECOND
        status = self._fork(seconds) if self._forks else self._start(seconds)
        output, errors = (
            os.pread(file, os.fstat(file).st_size, 0).decode(errors="replace")
            for file in self._files[1:]
        )
        return status, output, errors

    def _fork(self, seconds: int) -> int:
        self._socket.sendall(struct.pack("i", seconds))
        return os.waitstatus_to_exitcode(struct.unpack("i", self._socket.recv(4))[0])

    def _start(self, seconds: int) -> int:
        return subprocess.call(
            self._command,
            stdin=self._files[0],
            stdout=self._files[1],
            stderr=self._files[2],
            env=self._environment(),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
        )


def _death(status: int, errors: str) -> Result:
    if status == -signal.SIGKILL:
        return Result(failure="hang", message="it ran out of CPU time")
    causes = [line for line in errors.splitlines() if re.search("Assertion|ERROR|UNREACH", line)]
    death = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else "no output"
    return Result(failure="crash", message=": ".join([death, *causes[:1]]))


def _part_text(jobs: Sequence[Job]) -> str:
    nested = f"builtin.module({jobs[0].passes})" if jobs[0].passes else ""
    pipeline = f"builtin.module({nested})"
    return (
        "".join([MODULE_START, *(job.module for job in jobs), "}) : () -> ()\n"])
        + "{-# external_resources: {mlir_reproducer: "
        + f'{{pipeline: "{pipeline}", disable_threading: true, verify_each: true}}}} #-}}\n'
    )


def _modules_of(part: str) -> list[str]:
    """The modules within the outer one, at the indentation that they were sent with."""
    inner = part[part.find(MODULE_START) + len(MODULE_START) - 1 : part.rfind("\n})") + 1]
    bodies = inner.replace("\n  ", "\n").split('\n"builtin.module"')[1:]
    return [f'"builtin.module"{body.rstrip()}\n' for body in bodies]


class OptTool:
    """mlir-opt, or any tool that is built on MlirOptMain."""

    def __init__(self, command: Sequence[str], logs_patterns: bool = False) -> None:
        flags = [
            "--mlir-disable-threading",
            "--mlir-print-op-generic",
            "--mlir-print-local-scope",
            "--mlir-print-op-on-diagnostic=false",
            "--allow-unregistered-dialect",
            "--split-input-file",
            "--run-reproducer",
            # LLVM deletes its output files when it crashes. This name cannot be deleted.
            *(["--log-actions-to=/proc/self/fd/2"] if logs_patterns else []),
        ]
        self._process = _Process([*command, *flags])
        self._logs_patterns = logs_patterns
        # With `logs_patterns`, the patterns that the last call of `run` tried.
        self.log = ""
        self._results: dict[Job, Result] = {}

    def forget(self) -> None:
        """Until this is called, no job runs twice."""
        self._results.clear()

    def known(self, job: Job) -> Result | None:
        return self._results.get(job)

    def run(self, jobs: Sequence[Job]) -> list[Result]:
        """One result for each job. A job that fails does not affect the others."""
        self.log = ""
        by_passes = defaultdict(list)
        for job in dict.fromkeys(jobs):
            if job not in self._results:
                by_passes[job.passes].append(job)
        parts = [
            alike[start : start + MODULES_PER_PART]
            for alike in by_passes.values()
            for start in range(0, len(alike), MODULES_PER_PART)
        ]
        while parts:
            parts = self._run_parts(parts)
        return [self._results[job] for job in jobs]

    def _run_parts(self, parts: list[list[Job]]) -> list[list[Job]]:
        """Returns the parts that are left to run."""
        texts = [_part_text(part) for part in parts]
        status, output, errors = self._process.run(SEPARATOR.join(texts))
        if self._logs_patterns:
            self.log += errors
        outputs = output.split(SEPARATOR)
        if status < 0 or len(outputs) != len(parts):
            if len(parts) == len(parts[0]) == 1:
                self._results[parts[0][0]] = _death(status, errors)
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
            modules = _modules_of(printed)
            if len(modules) == len(part):
                self._results.update(zip(part, map(Result, modules), strict=True))
            else:
                line, message = first_errors.get(start, (0, errors.partition("\n")[0]))
                left += self._without_culprit(part, line - (start > 1), message)
            start += text.count("\n") + (start > 1)
        return left

    def _without_culprit(self, part: list[Job], line: int, message: str) -> list[list[Job]]:
        if len(part) == 1:
            self._results[part[0]] = Result(failure="invalid-output", message=message)
            return []
        line -= 1
        for job in part:
            if 0 < line <= job.module.count("\n"):
                return [[job], [other for other in part if other is not job]]
            line -= job.module.count("\n")
        return [part[: len(part) // 2], part[len(part) // 2 :]]
