"""Checks the signatures of misfold's ops against PyTorch's schemas."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import torch._inductor.inductor_prims  # It registers Inductor's own prims.

OPS = Path(__file__).resolve().parents[1] / "ops"


def definitions() -> list[tuple[str, list[str]]]:
    """The name and the parameters of each op that misfold defines."""
    text = "".join(path.read_text() for path in sorted(OPS.glob("*.cc")))
    found = re.findall(r'"(\w+)(?:/\w+)?\((\w[^"]*)\)"', re.sub(r'"\s+"', "", text))
    return [(name, parameters.split(", ")) for name, parameters in found]


def agrees(parameters: list[str], schema: Any) -> bool:
    """Whether each call that both accept gives each value the same part in both."""
    theirs = {argument.name: argument for argument in schema.arguments}
    in_order = [argument for argument in schema.arguments if not argument.kwarg_only]
    is_keyword = False
    for position, parameter in enumerate(parameters):
        is_keyword = is_keyword or parameter == "*"
        if parameter == "*":
            continue
        kind, name, *default = re.split("[ =]", parameter)
        argument = theirs.get(name)
        if not is_keyword and position < len(in_order):
            if argument not in (None, in_order[position]):
                return False
            argument = in_order[position]
        if argument is None:
            if not default:
                return False
            continue
        is_tensor = kind.startswith(("Tensor", "Mask", "Index"))
        if not kind.startswith("Operand") and is_tensor != ("Tensor" in str(argument.type)):
            return False
        if default and argument.has_default_value():
            value = argument.default_value
            is_word = default[0].islower() and default[0].isalpha()
            ours = default[0] if is_word else ast.literal_eval(default[0])
            if value != ours and not (isinstance(value, list) and set(value) == {ours}):
                return False
    return True


def signature_faults() -> Iterator[str]:
    # These have the parameters of torch.nn.functional, or are misfold's own.
    others = {"batch_norm", "gradient", "interpolate", "overwritten"}
    for name, parameters in definitions():
        schemas = [
            getattr(packet, overload)._schema
            for space in (torch.ops.aten, torch.ops.prims)
            if (packet := getattr(space, name, None) or getattr(space, f"linalg_{name}", None))
            for overload in packet.overloads()
        ]
        if name not in others and not any(agrees(parameters, schema) for schema in schemas):
            yield f"no schema of PyTorch agrees with {name}({', '.join(parameters)})"
