"""Exits with a status other than 0 while torch.compile gets f wrong."""

from collections.abc import Callable
from typing import Any

import finding
import torch
import torch._inductor.config

if finding.IS_TRANSPOSED:
    from torch_strides import transposed
if finding.GRADIENTS:
    from torch_gradients import gradients
if finding.EARLIER_KINDS:
    from torch_earlier import earlier_calls

f = finding.TORCH_FUNCTION


TENSORS = finding.TORCH_INPUTS
if finding.ON_CUDA:
    TENSORS = [x.cuda() for x in TENSORS]
if finding.OPEN_AXES:
    DYNAMIC_AXES = finding.OPEN_AXES
if finding.GRADIENTS:
    NEED_GRADIENTS = finding.GRADIENTS
if finding.OPTIONS:
    from torch_driver import config_for

    OPTIONS = finding.OPTIONS
    CONFIG = config_for(OPTIONS.get("passes", []))
else:
    CONFIG = {}


def make_inputs() -> tuple[list[torch.Tensor], list[Any]]:
    """New copies of the tensors, and the arguments of f."""
    if finding.IS_TRANSPOSED:
        inputs = [transposed(x) for x in TENSORS]
    else:
        inputs = [x.clone() for x in TENSORS]
    if finding.OPEN_AXES:
        for number, axes in DYNAMIC_AXES.items():
            torch._dynamo.maybe_mark_dynamic(inputs[number], axes)
    if finding.GRADIENTS:
        for number in NEED_GRADIENTS:
            inputs[number].requires_grad_()
    if finding.HAS_ARGUMENTS:
        return inputs, arguments(*inputs)  # type: ignore[name-defined]  # noqa: F821
    else:
        return inputs, inputs


INPUTS = make_inputs()[1]
if finding.EARLIER_KINDS:
    KINDS = finding.EARLIER_KINDS
    EARLIER = earlier_calls(f, INPUTS, KINDS)


def run(function: Callable[..., Any]) -> tuple[list[torch.Tensor], list[list[bool]]]:
    """The returned tensors, the inputs after the call, and which of them share storage."""
    inputs, given = make_inputs()
    with torch.set_grad_enabled(any(x.requires_grad for x in inputs)):
        if finding.EARLIER_KINDS:
            for earlier in earlier_calls(f, given, KINDS):
                function(*earlier)
        returned = function(*given)
    returned = list(returned) if isinstance(returned, tuple) else [returned]
    shared = [
        [y.numel() > 0 and y.untyped_storage() is x.untyped_storage() for x in inputs]
        for y in returned
    ]
    if finding.GRADIENTS:
        inputs += gradients(returned, [inputs[number] for number in NEED_GRADIENTS])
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
