"""Runs jobs in opt_server.cc, which describes the protocol."""

import os
import socket
import struct
import subprocess
from collections.abc import Sequence

from opt_tool import Job, Result, Tool, death, empty, joined, modules_of, parts_of, text_of

# Each run of a pipeline collects its patterns again, and one error loses all of the run.
MODULES_PER_RUN = 10


def _fields(job: Job) -> str:
    module = job.module.replace("\0", " ")
    return f"builtin.module({job.passes})\0{int(job.verifies)}\0{module}\0"


def _result(answer: str) -> Result:
    if answer.startswith("+"):
        return Result(answer[1:].rstrip() + "\n")
    return Result(failure="invalid-output", message=answer[1:].partition("\n")[0])


class OptServer(Tool):
    is_slow_to_call = False

    def __init__(self, command: Sequence[str]) -> None:
        super().__init__()
        self._output, self._errors = os.memfd_create("out"), os.memfd_create("errors")
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=self._output,
                stderr=self._errors,
                # MLIR frees and allocates many small blocks, and by default 7 are kept at hand.
                env={"GLIBC_TUNABLES": "glibc.malloc.tcache_count=4096", **os.environ},
            )
        self._is_fresh = True

    def _ask(self, jobs: Sequence[Job]) -> tuple[list[str], int]:
        """The answers up to a crash, and then the negated signal."""
        empty(self._output)
        empty(self._errors)
        request = "".join(map(_fields, jobs)).encode()
        self._socket.sendall(struct.pack("Q", len(request)) + request)
        (status,) = struct.unpack("i", self._socket.recv(4))
        return text_of(self._output).split("\0")[:-1], os.waitstatus_to_exitcode(status)

    def _run_each(self, jobs: Sequence[Job], confirms: bool) -> list[Result]:
        """To confirm a crash is to rule out that an earlier job has damaged the memory."""
        results: list[Result] = []
        while len(results) < len(jobs):
            answers, status = self._ask(jobs[len(results) :])
            results += map(_result, answers)
            if status != 0 and (not confirms or (self._is_fresh and not answers)):
                results.append(death(status, text_of(self._errors)))
            self._is_fresh = status != 0
        return results

    def _add_results(self, jobs: list[Job]) -> None:
        parts = [part for part in parts_of(jobs, MODULES_PER_RUN) if len(part) > 1]
        results = self._run_each(list(map(joined, parts)), confirms=False)
        for part, result in zip(parts, results, strict=True):
            if len(modules := modules_of(result.module)) == len(part):
                self._results.update(zip(part, map(Result, modules), strict=True))
        left = [job for job in jobs if job not in self._results]
        self._results.update(zip(left, self._run_each(left, confirms=True), strict=True))
