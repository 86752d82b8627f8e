"""Runs a user's program in a fork, so that each run starts from the same weights and state."""

import contextvars
import os
import pickle
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

import torch
from misfold_worker import death_text, start_fork, wait_for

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

    def send_outcome() -> int:
        with open(writing, "wb") as pipe:
            pipe.write(_outcome(work, threads))
        return 0

    child = start_fork(send_outcome)
    os.close(writing)
    with open(reading, "rb") as pipe:
        try:
            # Not up to the end of the pipe, which a process that `work` started may hold open.
            outcome = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            outcome = None
    status = wait_for(child)
    if outcome is None:
        raise Died(death_text(status))
    if outcome[1] is not None:
        raise outcome[1]
    return cast("Result", outcome[0])
