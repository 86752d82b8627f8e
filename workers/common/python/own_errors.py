"""Keeps an error in one of misfold's own workers from being reported as the optimizer's."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from misfold_worker import Handler, Reply, Request, error_text

MARK = "raised_by_the_optimizer"


@contextmanager
def optimizer_at_work() -> Iterator[None]:
    """Only an error from inside this block can be a finding."""
    try:
        yield
    except Exception as error:
        setattr(error, MARK, True)
        raise


def is_the_optimizers(error: Exception) -> bool:
    return hasattr(error, MARK)


def _fails(handle: Handler, request: Request) -> bool:
    try:
        handle(request, Reply(io.BytesIO()))
    except Exception:
        return True
    return False


def skipping_own_errors(handle: Handler, trivial: Request | None = None) -> Handler:
    """Turns the worker's errors into skips.

    A wrong argument raises its error inside the optimizer. It is told from a defect by failing on
    the `trivial` graph as well.
    """

    def guarded(request: Request, reply: Reply) -> None:
        try:
            handle(request, reply)
        except NotImplementedError:
            raise
        except Exception as error:
            if not is_the_optimizers(error):
                reason = "misfold's own worker failed"
            elif trivial and _fails(handle, replace(trivial, options=request.options)):
                reason = "with these options even a trivial graph fails"
            else:
                raise
            reply.add("skip", f"{reason}: {error_text(error)}")

    return guarded
