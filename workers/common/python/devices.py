"""What the workers that can use a GPU share."""

import os
import sys
from collections.abc import Iterable
from typing import NoReturn

from misfold_worker import Reply, allow

# The sources are NVIDIA's PTX ISA, and the manuals of JAX and PyTorch.
SOURCES = {
    "tf32": "jax.lax.Precision: DEFAULT uses tensorfloat32 on a GPU that has it",
    "tf32-convolutions": "torch.backends.cudnn.allow_tf32 is true by default",
    "approximate-division": "div.full.f32, sqrt.approx.f32 and rsqrt.approx.f32 in PTX",
    "approximate-functions": "ex2.approx.f32, lg2.approx.f32 and tanh.approx.f32 in PTX",
}


def allowance_fields(names: Iterable[str]) -> list[tuple[str, str]]:
    """For the greeting. No stage has them until an answer says so."""
    return [allow(name, [], SOURCES[name]) for name in names]


def allow_from_here(names: Iterable[str], reply: Reply) -> None:
    for name in names:
        reply.add("allow", name)


def restart_after(error: BaseException) -> NoReturn:
    """After a fault in a kernel, every later call to CUDA in this process fails. So it ends, which
    counts as a crash on the graph at hand, unless that has been skipped.
    """
    print(str(error).strip().partition("\n")[0], file=sys.stderr, flush=True)
    os.abort()
