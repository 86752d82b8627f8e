"""Random calls that OpInfo has no samples of: Python's operators, and the ops that resize."""

import random
from typing import Any

import torch
from eager_cases import TYPE_NAMES, Case, run_eagerly

SIGNS = ["+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>", "<", "<=", "==", "!="]
NUMBERS = [
    "0", "1", "2", "3", "-1", "-7", "0x10", "300", "100_000", "6364136223846793005", "True", "0.5",
    ".25", "-1.5", "2.0", "1e-8", "1E5", "torch.inf",
]  # fmt: skip
RESIZING = [
    "upsample_nearest1d", "upsample_nearest2d", "upsample_nearest3d", "_upsample_nearest_exact1d",
    "_upsample_nearest_exact2d", "_upsample_nearest_exact3d", "upsample_linear1d",
    "upsample_bilinear2d", "upsample_trilinear3d", "upsample_bicubic2d",
]  # fmt: skip


def _case(expression: str) -> Case:
    scope: dict[str, Any] = {"torch": torch}
    lines = [f"r@ = {expression}"]
    run_eagerly(lines, scope)
    return Case("expressions", lines, ["r@"], [scope["r"]])


def _tensor(rng: random.Random) -> str:
    dtype = rng.choice(list(TYPE_NAMES))
    numbers = ["0", "1", "2", "5", "100"]
    numbers += ["-1", "-3"] * dtype.is_signed
    numbers += ["0.5", "-2.25", "131072.0", "torch.inf"] * dtype.is_floating_point
    data = ", ".join(rng.choices(numbers, k=4))
    data = f"[{data}]" if rng.random() < 0.65 else rng.choice(numbers)
    return f"{rng.choice(['', '', '', '-', '~'])}torch.tensor({data}, dtype={dtype})"


def operator_case(rng: random.Random) -> Case:
    while True:
        operands = [_tensor(rng)]
        for _ in range(rng.choice([1, 1, 2])):
            operands.append(rng.choice(NUMBERS) if rng.random() < 0.5 else _tensor(rng))
        # The tensor may come second, so that Python never computes with two numbers.
        if len(operands) == 2:
            rng.shuffle(operands)
        elif "tensor" not in operands[1]:
            operands[2] = _tensor(rng)
        try:
            return _case(operands[0] + "".join(f" {rng.choice(SIGNS)} {x}" for x in operands[1:]))
        except (RuntimeError, TypeError, OverflowError):
            continue


def resizing_case(rng: random.Random) -> Case:
    name = rng.choice(RESIZING)
    rank = int(name[-2])
    sizes = [1, rng.choice([1, 2, 4]), *(rng.randint(2, 5) for _ in range(rank))]
    # PyTorch has another kernel for large images.
    if rank < 3 and rng.random() < 0.2:
        sizes[1], sizes[-1] = 1, rng.randint(60, 130)
    dtype = rng.choice([torch.float32, torch.float64])
    x = f"(torch.arange({torch.Size(sizes).numel()}) * 37 % 101).to({dtype}).view({sizes})"
    aligned = "" if "nearest" in name else rng.choice(["True, ", "False, "])
    arguments = rng.choice(
        [
            f"None, {aligned}{rng.choices([0.5, 0.7, 1.0, 1.1, 1.2, 1.7, 2.0, 2.1], k=rank)}",
            f"{[rng.randint(1, 11) for _ in range(rank)]}, {aligned}None",
        ]
    )
    return _case(f"torch.ops.aten.{name}.vec({x}, {arguments})")
