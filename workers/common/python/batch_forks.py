"""Serves an optimizer that may damage its own memory."""

import contextlib
import ctypes
import functools
import resource
import tempfile
from collections.abc import Iterable, Iterator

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
ANSWERED_STATUS = 75
# From glibc's malloc.h.
M_PERTURB = -6


@contextlib.contextmanager
def scratch_folder() -> Iterator[None]:
    """Within this, `tempfile` uses a new folder. So a child that crashes leaves no files."""
    usual = tempfile.gettempdir()
    with tempfile.TemporaryDirectory(prefix="misfold-") as tempfile.tempdir:
        yield
    tempfile.tempdir = usual


def serve_in_forks(handle: Handler, greeting: Iterable[tuple[str, str]]) -> None:
    """Each batch gets a child of its own, since a converter may damage its memory.

    misfold confirms a failure in a batch of one, so no earlier graph can have caused it.
    """
    # Reading stray memory then mostly repeats. A restart could load another converter.
    ctypes.CDLL(None).mallopt(M_PERTURB, 188)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sites = CrashSites()

    def work(batch: list[Request], reply: Reply) -> int:
        sites.watch()
        answer_batch(handle, batch, reply)
        return ANSWERED_STATUS

    with open(ANSWER_DESCRIPTOR, "wb", closefd=False) as answers:
        reply = Reply(answers)
        greet(reply, greeting)
        for batch in read_batches():
            with scratch_folder():
                status = wait_for(start_fork(functools.partial(work, batch, reply)))
            if status != ANSWERED_STATUS:
                death = death_text(status)
                reply.add("crash-anywhere", f"died of a fatal error: {death}{sites.describe()}")
                reply.add("died", death)
                reply.add("end")
