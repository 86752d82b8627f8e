"""Makes a Python callable a worker (docs/your-optimizer.md).

A closure cannot be sent to another program, and a crash must not end this one. So the command
starts _relay.py, which passes its pipes here, and a fork of this process answers on them.
"""

import abc
import contextlib
import faulthandler
import fcntl
import json
import os
import resource
import select
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import misfold_worker
from misfold_worker import Reply, Request

from misfold import _command
from misfold._command import Output, StrPath
from misfold._dialects import Dialect

Rewrite: TypeAlias = Callable[[Any], Any]

STAGE = "optimize"
_POLL_MILLISECONDS = 10
_KEPT_LOG_BYTES = 1 << 14


class Relayed(NamedTuple):
    """The descriptors that a relay sends."""

    log: int
    requests: int
    answers: int
    # The relay exits when this is closed, and this is closed when the relay is killed.
    lifeline: int

    def close(self) -> None:
        for descriptor in self:
            os.close(descriptor)

    def printed(self) -> str:
        start = max(os.fstat(self.log).st_size - _KEPT_LOG_BYTES, 0)
        return os.pread(self.log, _KEPT_LOG_BYTES, start).decode(errors="replace").rstrip()


def name_of(rewrite: Rewrite) -> str:
    function = getattr(rewrite, "func", rewrite)  # Of a functools.partial.
    return str(getattr(function, "__name__", type(function).__name__))


class ForkHost(abc.ABC):
    """Runs commands whose worker is a fork of this process."""

    def __init__(self, memory_mb: int) -> None:
        self._memory_bytes = memory_mb << 20
        self._forks: dict[int, Relayed] = {}
        self._tracebacks: dict[str, str] = {}

    @abc.abstractmethod
    def _target_flags(self, relay: str) -> list[str]:
        """The flags that make the command start `relay`, a line for the shell, as its worker."""

    @abc.abstractmethod
    def _serve(self, relayed: Relayed, failures: IO[str]) -> None:
        """Answers the command's requests, in the fork."""

    def traceback_of(self, kind: str, message: str) -> str:
        """What the rewrite printed when it last failed in this way, with its traceback."""
        return self._tracebacks.get("hang" if kind == "hang" else message.partition("\n")[0], "")

    def run(self, *words: StrPath) -> Output:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with ours, theirs, tempfile.TemporaryFile("a+") as failures:
            # The command sets descriptors 0 to 4 of a worker, and the others are inherited.
            inherited = fcntl.fcntl(theirs, fcntl.F_DUPFD_CLOEXEC, 5)
            relay = [sys.executable, "-IS", str(Path(__file__).with_name("_relay.py"))]
            try:
                output = _command.run(
                    *words,
                    *self._target_flags(f"{shlex.join(relay)} {inherited}"),
                    wait=lambda command: self._supervise(command, ours, failures),
                    pass_fds=[inherited],
                )
            finally:
                os.close(inherited)
            failures.seek(0)
            self._tracebacks.update(json.loads(line) for line in failures if line.endswith("\n"))
        return output

    def _supervise(
        self, command: "subprocess.Popen[bytes]", relays: socket.socket, failures: IO[str]
    ) -> None:
        waiting = select.poll()
        waiting.register(relays, select.POLLIN)
        try:
            # A fork that hung in the last case gets a moment to write its traceback.
            polls_left = 100
            while command.poll() is None or (self._forks and (polls_left := polls_left - 1)):
                if waiting.poll(_POLL_MILLISECONDS):
                    self._fork(Relayed(*socket.recv_fds(relays, 1, 4)[1]), failures)
                for process in list(self._forks):
                    self._reap(process, os.WNOHANG)
        finally:
            for process in list(self._forks):
                os.kill(process, signal.SIGKILL)
                self._reap(process, 0)

    def _fork(self, relayed: Relayed, failures: IO[str]) -> None:
        def work() -> int:
            for other in self._forks.values():
                other.close()
            _isolate(relayed, self._memory_bytes)
            self._serve(relayed, failures)
            os.ftruncate(relayed.log, 0)
            return 0

        self._forks[misfold_worker.start_fork(work)] = relayed

    def _reap(self, process: int, flags: int) -> None:
        """If the fork has ended, tells the command how, and lets the relay go."""
        ended, wait_status = os.waitpid(process, flags)
        if not ended:
            return
        relayed = self._forks.pop(process)
        # What the rewrite started ends with it.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(wait_status)
        if status == -signal.SIGIO:
            self._tracebacks["hang"] = relayed.printed()
        else:
            cause = misfold_worker.death_text(status)
            if printed := relayed.printed():
                self._tracebacks[cause] = printed
            # After the last request nobody reads this.
            with contextlib.suppress(OSError), open(relayed.answers, "wb", closefd=False) as pipe:
                os.set_blocking(relayed.answers, False)
                Reply(pipe).add("crash", cause)
        relayed.close()


class Host(ForkHost):
    """Runs commands with a rewrite as their target."""

    def __init__(
        self, rewrite: Rewrite, dialect: Dialect, rules: Iterable[str], memory_mb: int
    ) -> None:
        super().__init__(memory_mb)
        # Once here, and not again after each crash.
        dialect.import_module()
        self._rewrite = rewrite
        self._dialect = dialect
        self._rules = list(rules)

    def _target_flags(self, relay: str) -> list[str]:
        return ["--target=worker", f"--set=format={self._dialect.name}", f"--set=run={relay}"]

    def _serve(self, relayed: Relayed, failures: IO[str]) -> None:
        misfold_worker.serve_requests(
            lambda: lambda request, reply: self._handle(request, reply, relayed, failures),
            [("batch", "32"), *misfold_worker.rule_fields(self._rules)],
            descriptors=(relayed.requests, relayed.answers),
        )

    def _handle(self, request: Request, reply: Reply, relayed: Relayed, failures: IO[str]) -> None:
        reply.add("stage", STAGE)
        reply.add("pass", name_of(self._rewrite))
        os.ftruncate(relayed.log, 0)
        given = request.model or request.graph.encode()
        try:
            graph, dump = self._dialect.for_rewrite(given)
        except Exception as error:
            reply.add("skip", f"{self._dialect.module} cannot load the graph: {error}")
            return
        try:
            result = self._rewrite(graph)
            result = getattr(result, self._dialect.wrapped_as, result)
            if result is not None and not self._dialect.owns(result):
                raise TypeError(
                    f"the rewrite returned {type(result).__module__}.{type(result).__qualname__}; "
                    f"it must return {self._dialect.type_name}, or None if it edits in place"
                )
            rewritten = dump(graph if result is None else result)
        except NotImplementedError:
            raise
        except BaseException as error:  # Also sys.exit() and pytest.fail().
            frames = error.__traceback__.tb_next if error.__traceback__ else None
            traceback.print_exception(type(error), error, frames)
            # Reduction keeps the first line the same, so it has nothing that is about one graph.
            places = traceback.extract_tb(frames)
            headline = type(error).__name__ + (f" in {places[-1].name}" if places else "")
            print(json.dumps([headline, relayed.printed()]), file=failures, flush=True)
            reply.add("crash", f"{headline}\n{error}")
            return
        if rewritten == given:
            reply.add("unchanged")
        else:
            reply.add(self._dialect.field, rewritten)


def _isolate(relayed: Relayed, memory_bytes: int) -> None:
    """Cuts a fork off from the terminal, the output and the signal handlers of its parent."""
    os.setsid()
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGIO):
        signal.signal(number, signal.SIG_DFL)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(relayed.log, 1)
    os.dup2(relayed.log, 2)
    sys.stdout = sys.stderr = open(  # noqa: SIM115
        2, "w", buffering=1, errors="backslashreplace", closefd=False
    )
    faulthandler.enable(2, all_threads=False)
    # When a case takes too long, the command kills the relay. The kernel then sends SIGIO, which
    # prints where the rewrite is and ends the fork, even inside native code.
    faulthandler.register(signal.SIGIO, 2, all_threads=False, chain=True)
    fcntl.fcntl(relayed.lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(relayed.lifeline, fcntl.F_SETFL, os.O_ASYNC)
    # The command can watch the memory of its own descendants only.
    data_pages = int(Path("/proc/self/statm").read_text().split()[5])
    limit = data_pages * resource.getpagesize() + memory_bytes
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY or limit < soft:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))
