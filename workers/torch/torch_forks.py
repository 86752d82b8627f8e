"""Runs a user's program in a fork, so that each run starts from the same weights and state."""

import contextvars
import gc
import os
import pickle
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import torch
from misfold_worker import signal_text

Result = TypeVar("Result")


class Died(Exception):
    """The fork ended without a result."""


def _outcome(work: Callable[[], Any], threads: int) -> bytes:
    def with_threads() -> Any:
        torch.set_num_threads(threads)
        return work()

    try:
        if threads == 1:
            return pickle.dumps((with_threads(), None))
        # OpenMP would wait for the threads of the parent's pool. A new thread gets a new pool.
        with ThreadPoolExecutor(1) as thread:
            result = thread.submit(contextvars.copy_context().run, with_threads).result()
        return pickle.dumps((result, None))
    except BaseException as error:
        try:
            pickle.loads(data := pickle.dumps((None, error)))
        except Exception:
            data = pickle.dumps((None, RuntimeError(f"{type(error).__name__}: {error}")))
        return data


def in_fork(work: Callable[[], Result], threads: int = 1) -> Result:
    """Gives what `work` returns, or raises what it raises."""
    reading, writing = os.pipe()
    with warnings.catch_warnings():
        # Python warns of any fork beside threads.
        warnings.simplefilter("ignore")
        if (child := os.fork()) == 0:
            try:
                # The parent's garbage, such as its temporary files, is not ours to finalize.
                gc.freeze()
                with open(writing, "wb") as pipe:
                    pipe.write(_outcome(work, threads))
            finally:
                os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        try:
            # Not up to the end of the pipe, which a process that `work` started may hold open.
            outcome = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            outcome = None
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if outcome is None:
        raise Died(signal_text(-status) if status < 0 else f"exit status {status}")
    if outcome[1] is not None:
        raise outcome[1]
    return cast("Result", outcome[0])
