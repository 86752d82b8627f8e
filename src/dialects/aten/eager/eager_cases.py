"""Programs with eager PyTorch's results, and their comparison with `misfold eval`."""

import collections
import dataclasses
import json
import re
import subprocess
from pathlib import Path
from typing import Any

import torch

TYPE_NAMES = {
    torch.bool: "pred", torch.uint8: "u8", torch.int8: "s8", torch.int16: "s16",
    torch.int32: "s32", torch.int64: "s64", torch.float16: "f16", torch.bfloat16: "bf16",
    torch.float32: "f32", torch.float64: "f64",
}  # fmt: skip
TOLERANCES = {torch.float16: 1e-2, torch.bfloat16: 6e-2, torch.float32: 1e-4, torch.float64: 1e-6}


@dataclasses.dataclass
class Case:
    callee: str
    # Names in them end in "@", which stands for the case's number in its batch.
    lines: list[str]
    results: list[str]
    expected: list[Any]


def run_eagerly(lines: list[str], scope: dict[str, Any]) -> None:
    exec("\n".join(lines).replace("@", ""), scope)


def difference(expected: Any, shape: str, values: Any, unspecified: int) -> str | None:
    wanted = f"{TYPE_NAMES[expected.dtype]}[{','.join(map(str, expected.shape))}]"
    if shape != wanted:
        return f"{shape} for {wanted}"
    numbers = torch.utils._pytree.tree_leaves(values)
    if expected.dtype in TOLERANCES:
        got = torch.tensor([float(number) for number in numbers], dtype=torch.float64)
        flat = expected.flatten().double()
        scale = max(flat.nan_to_num(0, 0, 0).abs().tolist(), default=0)
        tolerance = TOLERANCES[expected.dtype]
        same = torch.isclose(got, flat, tolerance, tolerance * min(scale + 0.1, 50), equal_nan=True)
    else:
        got, flat = torch.tensor(numbers, dtype=expected.dtype), expected.flatten()
        same = got == flat
    if (~same).sum() <= unspecified:
        return None
    return f"{got[~same][:4].tolist()} for {flat[~same][:4].tolist()}"


class Comparison:
    def __init__(self, misfold: Path, program: Path) -> None:
        self._misfold, self._program = misfold, program
        self.compared: collections.Counter[str] = collections.Counter()
        self.refused: collections.Counter[str] = collections.Counter()
        self.faults: list[str] = []

    def _evaluate(self, *options: str) -> subprocess.CompletedProcess[str]:
        command = [str(self._misfold), "eval", str(self._program), *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def _write(self, cases: list[Case]) -> list[int]:
        """Gives the case that each line of the function belongs to."""
        lines = [(k, line) for k, case in enumerate(cases) for line in case.lines]
        for k, case in enumerate(cases):
            # Reading a result in a line of its own case puts a refusal there.
            lines += [(k, f"y{n}_@ = {name}.clone()") for n, name in enumerate(case.results)]
        names = [f"y{n}_{k}" for k, case in enumerate(cases) for n in range(len(case.results))]
        body = "".join(f"    {line.replace('@', str(k))}\n" for k, line in lines)
        self._program.write_text(f"def f():\n{body}    return {', '.join(names)}\n")
        return [k for k, _ in lines]

    def run(self, cases: list[Case]) -> None:
        while cases:
            owners = self._write(cases)
            run = self._evaluate("--json")
            if run.returncode == 0:
                self._compare(cases, json.loads(run.stdout))
                return
            place = re.search(r"\.py:(\d+):\d+: (.*)", run.stderr)
            if place is None or int(place[1]) - 2 >= len(owners):
                self.faults.append(f"{cases[0].callee}: status {run.returncode}: {run.stderr}")
                return
            refused = cases[owners[int(place[1]) - 2]]
            lacks_op = "has no op" in place[2]
            kept = [
                case
                for case in cases
                if case is not refused and not (lacks_op and case.callee == refused.callee)
            ]
            self.refused[re.sub(r"-?\d+", "N", place[2])] += len(cases) - len(kept)
            cases = kept

    def _compare(self, cases: list[Case], answer: Any) -> None:
        outputs = iter(zip(answer["shapes"], answer["outputs"], strict=True))
        for case in cases:
            own = [next(outputs) for _ in case.results]
            self.compared[case.callee] += 1
            if not self._differences(case, own, [0] * len(own)):
                continue
            # Only the plain report says how many elements PyTorch may choose freely.
            self._write([case])
            reports = re.split(r"^(?=\w+ = )", self._evaluate().stdout, flags=re.M)[1:]
            counts = [re.search(r"(\d+) elements? unspecified", text) for text in reports]
            if found := self._differences(case, own, [int(n[1]) if n else 0 for n in counts]):
                shown = (re.sub(r"\[[^][]{90,}\]", "[...]", line) for line in case.lines)
                self.faults.append("\n    ".join([f"{case.callee}: {found[0]}", *shown]))

    @staticmethod
    def _differences(case: Case, outputs: list[Any], unspecified: list[int]) -> list[str]:
        rows = zip(case.results, case.expected, outputs, unspecified, strict=True)
        return [
            f"{name} is {found}"
            for name, expected, (shape, values), free in rows
            if (found := difference(expected, shape, values, free))
        ]
