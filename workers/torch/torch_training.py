"""What a training step has beside its results: gradients, an optimizer's state, and dropout."""

import gc
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import numpy
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook
from torch_tracing import tensors_in


@dataclass
class Training:
    """What one call did. It has ids, since a fork has the addresses of its parent."""

    calls_autograd: bool = False
    # The tensors whose `grad` it has set.
    accumulated: list[int] = field(default_factory=list)
    optimizers: list[int] = field(default_factory=list)


def leaves_behind(outputs: Any) -> list[torch.Tensor]:
    """The tensors that autograd would give a gradient to."""
    found = {id(y): y for y in tensors_in(outputs) if y.is_leaf and y.requires_grad}
    waiting: list[Any] = [y.grad_fn for y in tensors_in(outputs)]
    seen = {None}
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += [earlier for earlier, _ in node.next_functions]
            if hasattr(node, "variable"):
                found[id(node.variable)] = node.variable
    return list(found.values())


@contextmanager
def watched_training() -> Iterator[Training]:
    training = Training()

    def watch(function: Callable[..., Any], accumulates: bool) -> Callable[..., Any]:
        def watched(*args: Any, **kwargs: Any) -> Any:
            training.calls_autograd = True
            if accumulates:
                training.accumulated += map(id, leaves_behind(args[:1] or kwargs["tensors"]))
            return function(*args, **kwargs)

        return watched

    with (
        mock.patch.multiple(
            torch.autograd,
            backward=watch(torch.autograd.backward, True),
            grad=watch(torch.autograd.grad, False),
        ),
        register_optimizer_step_post_hook(lambda one, *_: training.optimizers.append(id(one))),
    ):
        yield training


def live_objects(kind: type[Any]) -> list[Any]:
    was_frozen = gc.get_freeze_count() > 0
    gc.unfreeze()
    found = [one for one in gc.get_objects() if issubclass(type(one), kind)]
    if was_frozen:
        gc.freeze()
    return found


def objects_with_ids(kind: type[Any], ids: Sequence[int]) -> list[Any]:
    """Leaves out those that only the fork had."""
    known = {id(one): one for one in live_objects(kind)} if ids else {}
    return [known[key] for key in dict.fromkeys(ids) if key in known]


def weight_names() -> dict[int, str]:
    """By their ids, as the outermost module calls them."""
    names = [
        (re.sub(r"[^A-Za-z0-9.]", "_", name), id(weight))
        for module in live_objects(torch.nn.Module)
        if "_parameters" in vars(module)
        for name, weight in module.named_parameters()
    ]
    return {key: name for name, key in sorted(names, key=lambda entry: len(entry[0]))}


def optimizer_state(optimizers: Sequence[torch.optim.Optimizer]) -> list[torch.Tensor]:
    return tensors_in(
        [
            optimizer.state.get(weight, {})
            for optimizer in optimizers
            for group in optimizer.param_groups
            for weight in group["params"]
        ]
    )


def _mask(sizes: list[int], p: float) -> torch.Tensor:
    random = numpy.random.default_rng(zlib.crc32(repr(list(sizes)).encode()))
    return torch.tensor(random.random(sizes) >= p)


def _dropout(
    input: torch.Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Any:
    if not training or p == 0:
        return input
    noise = torch.ops.misfold.mask(list(input.shape), p).to(input.dtype) * (p < 1 and 1 / (1 - p))
    return input.mul_(noise) if inplace else input * noise


@contextmanager
def fixed_dropout() -> Iterator[None]:
    """All runs get the same mask. It comes from an op of its own, so a compiler knows as little
    about it as about an input. Call this in a fork.
    """
    library = torch.library.Library("misfold", "FRAGMENT")
    library.define("mask(SymInt[] sizes, float p) -> Tensor")
    library.impl("mask", _mask, "CompositeExplicitAutograd")
    torch.library.register_fake(
        "misfold::mask", lambda sizes, _: torch.empty(sizes, dtype=torch.bool), lib=library
    )
    with mock.patch.object(torch.nn.functional, "dropout", _dropout):
        yield
    library._destroy()
