"""Each of PyTorch's OpInfo samples as a small program, in each spelling of its op."""

import itertools
import math
import random
import sys
import types
import unittest
from collections.abc import Iterator
from typing import Any

import torch
from eager_cases import TYPE_NAMES, Case, run_eagerly

MOST_ELEMENTS = 700
# One of these follows a call, to show what its result shares with its operands, and its strides.
PROBES = ["{}.zero_()", "{}.contiguous().zero_()", "{}.reshape(-1).zero_()"]


class Unwritable(Exception):
    """The sample has a value that no program can spell."""


def op_infos() -> list[Any]:
    # op_db's module imports expecttest only for the base class of PyTorch's own tests.
    stand_in = types.ModuleType("expecttest")
    vars(stand_in)["TestCase"] = unittest.TestCase
    sys.modules.setdefault("expecttest", stand_in)
    from torch.testing._internal.common_methods_invocations import op_db

    return list(op_db)


class Speller:
    """Writes values as text. Each tensor gets a line and a name."""

    def __init__(self, shuffler: random.Random | None) -> None:
        self.lines: list[str] = []
        self.tensors: list[str] = []
        self._shuffler = shuffler

    def text(self, value: Any) -> str:
        if isinstance(value, torch.Tensor):
            return self._name(value)
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(self.text, value))}]"
        if isinstance(value, float) and not math.isfinite(value):
            return str(value).replace("inf", "torch.inf").replace("nan", "torch.nan")
        if isinstance(value, torch.dtype | torch.memory_format | torch.layout):
            return str(value)
        if isinstance(value, torch.device):
            return repr(value.type)
        if value is None or type(value) in (bool, int, float, str):
            return repr(value)
        raise Unwritable

    def _name(self, tensor: Any) -> str:
        is_known = tensor.dtype in TYPE_NAMES and tensor.layout == torch.strided
        if not is_known or tensor.numel() > MOST_ELEMENTS:
            raise Unwritable
        order = list(range(tensor.dim()))
        if self._shuffler:
            self._shuffler.shuffle(order)
        stored = tensor.permute(order)
        data = self.text(stored.flatten().tolist())
        text = f"torch.tensor({data}, dtype={tensor.dtype}).view({list(stored.shape)})"
        if self._shuffler:
            text += f".permute({[order.index(axis) for axis in range(len(order))]})"
        self.tensors.append(f"a{len(self.tensors)}_@")
        self.lines.append(f"{self.tensors[-1]} = {text}")
        return self.tensors[-1]


def callees(info: Any) -> Iterator[str]:
    """Each spelling of the op. A method starts with its dot."""
    for path in [info.name, *(alias.name for alias in info.aliases)]:
        name = path.rpartition(".")[2]
        spaces = ["torch.", ".", "torch.ops.aten.", "torch.ops.prims.", "torch.nn.functional."]
        yield from dict.fromkeys([f"torch.{path}", *(space + name for space in spaces)])
        yield from (f".{name}_", f"torch.ops.aten.{name}_")


def exists(callee: str) -> bool:
    owner: object = torch.Tensor if callee.startswith(".") else torch
    for name in callee.split(".")[1:]:
        owner = getattr(owner, name, None)
    return callable(owner)


def case_of(callee: str, sample: Any, rng: random.Random) -> Case | None:
    """None if PyTorch itself does not take the sample in this spelling."""
    speller = Speller(rng if rng.random() < 0.4 else None)
    scope: dict[str, Any] = {"torch": torch}
    try:
        texts = [speller.text(value) for value in (sample.input, *sample.args)]
        texts += [f"{key}={speller.text(value)}" for key, value in sample.kwargs.items()]
        owner = texts.pop(0) if callee.startswith(".") else ""
        lines = [*speller.lines, f"r@ = {owner}{callee}({', '.join(texts)})"]
        run_eagerly(lines, scope)
        is_one = isinstance(scope["r"], torch.Tensor)
        results = ["r@"] if is_one else [f"r@[{k}]" for k in range(min(len(scope["r"]), 4))]
        if rng.random() < 0.5:
            probe = [f"old{k}_@ = {result}.clone()" for k, result in enumerate(results)]
            probe.append(rng.choice(PROBES).format(rng.choice(results)))
            run_eagerly(probe, scope)
            lines += probe
            results += [f"old{k}_@" for k in range(len(results))]
        results += speller.tensors
        expected = [eval(result.replace("@", ""), scope) for result in results]
    except Exception:
        return None
    if all(isinstance(x, torch.Tensor) and x.dtype in TYPE_NAMES for x in expected):
        return Case(callee, lines, results, expected)
    return None


def cases_of(info: Any, count: int, is_wide: bool, rng: random.Random) -> Iterator[Case]:
    """A wide run also takes the reference inputs, with their special values and mixed types."""
    spellings = [callee for callee in dict.fromkeys(callees(info)) if exists(callee)]
    dtypes = sorted(set(info.supported_dtypes("cpu")) & set(TYPE_NAMES), key=str)
    if not dtypes or not spellings:
        return
    first = torch.float32 if torch.float32 in dtypes else dtypes[0]
    others = rng.sample(dtypes, min(len(dtypes), max(count // 8, 1)))
    source = info.reference_inputs if is_wide else info.sample_inputs
    samples = [
        sample
        for dtype in dict.fromkeys([first, *others])
        for sample in itertools.islice(source("cpu", dtype, set_seed=False), 600)
    ]
    samples = [
        x
        for x in samples
        if not isinstance(x.input, torch.Tensor) or x.input.numel() <= MOST_ELEMENTS
    ]
    for sample in rng.sample(samples, min(count, len(samples))):
        for callee in spellings:
            if case := case_of(callee, sample, rng):
                yield case
