"""Serves an optimizer that may damage its own memory."""

import contextlib
import ctypes
import functools
import resource
import signal
import tempfile
from collections.abc import Callable, Iterable, Iterator

from crash_sites import CrashSites
from misfold_worker import (
    ANSWER_DESCRIPTOR,
    Handler,
    Reply,
    Request,
    answer_batch,
    death_text,
    greet,
    read_batches,
    start_fork,
    wait_for,
)

# Not 0, with which a converter might leave in the middle of its work.
ANSWERED_STATUS, FINISHED_STATUS = 75, 76
# From glibc's malloc.h.
M_PERTURB = -6


@contextlib.contextmanager
def scratch_folder() -> Iterator[None]:
    """Within this, `tempfile` uses a new folder. So a child that crashes leaves no files."""
    usual = tempfile.gettempdir()
    with tempfile.TemporaryDirectory(prefix="misfold-") as tempfile.tempdir:
        yield
    tempfile.tempdir = usual


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Makes a hang of work that needs more, long before the timeout. 0 is no limit."""
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def serve_in_forks(
    handle: Handler,
    greeting: Iterable[tuple[str, str]],
    is_harmless: Callable[[Request], bool] = lambda _: False,
) -> None:
    """A child ends after a batch that may have damaged its memory.

    misfold confirms a failure in a batch of one, so no earlier graph can have caused it.
    """
    # Reading stray memory then mostly repeats. A restart could load another converter.
    ctypes.CDLL(None).mallopt(M_PERTURB, 188)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sites = CrashSites()

    def work(reply: Reply) -> int:
        sites.watch()
        for batch in read_batches():
            answer_batch(handle, batch, reply)
            if not all(map(is_harmless, batch)):
                return ANSWERED_STATUS
        return FINISHED_STATUS

    with open(ANSWER_DESCRIPTOR, "wb", closefd=False) as answers:
        reply = Reply(answers)
        greet(reply, greeting)
        status = ANSWERED_STATUS
        while status != FINISHED_STATUS:
            with scratch_folder():
                status = wait_for(start_fork(functools.partial(work, reply)))
            if status not in (ANSWERED_STATUS, FINISHED_STATUS):
                death = death_text(status)
                if status == -signal.SIGPROF:
                    reply.add("hang", "it runs far longer than a graph of its size needs")
                else:
                    reply.add("crash-anywhere", f"died of a fatal error: {death}{sites.describe()}")
                reply.add("died", death)
                reply.add("end")
