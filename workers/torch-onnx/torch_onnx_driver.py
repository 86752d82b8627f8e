"""Exports a function with torch.onnx.export."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch


class Wrapper(torch.nn.Module):
    def __init__(self, function: Callable[..., Any], owner: Any) -> None:
        super().__init__()
        self.function, self.owner = function, owner
        # eval() would change the mode of `owner` too.
        self.training = False

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.function(*inputs)


def export(
    function: Callable[..., Any],
    inputs: Sequence[torch.Tensor],
    open_axes: Mapping[int, Sequence[int]],
    owner: Any = None,
) -> Any:
    """The model before its optimizer has run. `owner` is a module whose weights `function` uses."""
    axes = [dict.fromkeys(open_axes.get(k, []), torch.export.Dim.AUTO) for k in range(len(inputs))]
    return torch.onnx.export(
        Wrapper(function, owner),
        tuple(inputs),
        dynamo=True,
        optimize=False,
        verbose=False,
        dynamic_shapes=(tuple(axes),) if any(axes) else None,
    )
