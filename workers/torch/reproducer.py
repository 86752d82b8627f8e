"""Exits with a status other than 0 while torch.compile gets f wrong."""

from collections.abc import Callable
from typing import Any

import finding
import torch
import torch._inductor.config

f = finding.TORCH_FUNCTION


INPUTS = finding.TORCH_INPUTS
if finding.OPEN_AXES:
    DYNAMIC_AXES = finding.OPEN_AXES
if finding.OPTIONS:
    from torch_driver import config_for

    OPTIONS = finding.OPTIONS
    CONFIG = config_for(OPTIONS.get("passes", []))
else:
    CONFIG = {}


def run(function: Callable[..., Any]) -> tuple[list[torch.Tensor], list[list[bool]]]:
    """The returned tensors, the inputs after the call, and which of them share storage."""
    inputs = [x.clone() for x in INPUTS]
    if finding.OPEN_AXES:
        for number, axes in DYNAMIC_AXES.items():
            torch._dynamo.maybe_mark_dynamic(inputs[number], axes)
    with torch.no_grad():
        returned = function(*inputs)
    returned = list(returned) if isinstance(returned, tuple) else [returned]
    shared = [
        [y.numel() > 0 and y.untyped_storage() is x.untyped_storage() for x in inputs]
        for y in returned
    ]
    return returned + inputs, shared


if __name__ == "__main__":
    # The generated code depends on the number of threads, and this was seen with one.
    torch.set_num_threads(1)
    expected, expected_sharing = run(f)
    with torch._inductor.config.patch(CONFIG):
        actual, sharing = run(torch.compile(f))
    print(f"torch {torch.__version__}\neager:    {expected}\ncompiled: {actual}")
    if finding.FAILS_IN_EXECUTION:
        if not torch._inductor.cpu_vec_isa.pick_vec_isa():
            print("This PyTorch generates no vector code.")
            print("conda-forge's build needs its libsleef.so in LD_PRELOAD.")
    torch.testing.assert_close(actual, expected, equal_nan=True)
    assert sharing == expected_sharing, "a returned tensor shares its storage with an input"
