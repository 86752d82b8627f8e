"""Makes up the calls that come before the one that is compared."""

from collections.abc import Callable
from typing import Any

import torch


def other_arguments(arguments: list[Any], kinds: list[str], step: int) -> list[Any]:
    """Copies of them. Numbers, or the longest axes, are larger by `step` if `kinds` says so."""
    longest = max((max(x.shape, default=0) for x in arguments if torch.is_tensor(x)), default=0)

    def other(x: Any) -> Any:
        if not torch.is_tensor(x):
            return x + step if "numbers" in kinds else x
        copy = x.detach().clone(memory_format=torch.contiguous_format)
        for axis, size in enumerate(x.shape):
            if "sizes" in kinds and size == longest > 0:
                copy = copy.index_select(axis, torch.arange(size + step, device=x.device) % size)
        return copy.requires_grad_(x.requires_grad).clone()

    return [other(x) for x in arguments]


def earlier_calls(f: Callable[..., Any], arguments: list[Any], kinds: list[str]) -> list[list[Any]]:
    """The second call with other numbers or sizes makes PyTorch compile for all of them."""
    calls = []
    for step in (2, 3) if kinds != ["copies"] else (0,):
        try:
            f(*other_arguments(arguments, kinds, step))
        except (RuntimeError, IndexError, ValueError):  # They do not suit f.
            continue
        calls.append(other_arguments(arguments, kinds, step))
    return calls
