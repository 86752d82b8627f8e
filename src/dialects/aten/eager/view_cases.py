"""Random programs of views, copies and writes, whose results depend on what shares a storage."""

import random
from typing import Any

import torch
from eager_cases import Case, run_eagerly

# x and y are tensors, a and b axes of x, n a small number, and p a permutation of the axes.
VALUES = [
    "{x}.t()", "{x}.permute({p})", "{x}.transpose({a}, {b})", "{x}.contiguous()",
    "{x}.reshape(-1)", "{x}.reshape({n}, -1)", "{x}.reshape(-1, 1, 2)", "{x}.view(-1, 2)",
    "{x}.flatten()", "{x}.flatten({a}, {b})", "{x}.unsqueeze({a})", "{x}.squeeze()", "{x}[{n}]",
    "{x}[{n}:]", "{x}[:, :-1]", "{x}[:, 1:]", "{x}[:, ::2]", "{x}[None]", "{x}.select({a}, -1)",
    "{x}.narrow({a}, -1, 1)", "{x}.diagonal({d}, {a}, {b})", "{x}.unfold({a}, 2, {n})",
    "{x}.expand({sizes})", "{x}.unbind({a})[-1]", "{x}.chunk(2, {a})[1]", "{x}.detach()",
    "{x}.as_strided([2, 2], [1, 2])", "{x}.as_strided([2], [3], {n})", "{x}.view(torch.int64)",
    "{x}.view(torch.int32)", "{x}.to(torch.int64)", "{x}.int()", "{x}.clone()", "{x} + 1", "-{x}",
    "{x} + {y}", "torch.where({x} > 9, {y}, 5)", "torch.zeros_like({x})", "{x}.flip({a})",
    "{x}.cumsum({a})", "{x}.sum({a})", "torch.cat([{x}, {y}], {a})", "{x}.mm({y})",
    "torch.einsum('ij->ji', [{x}])", "torch.select_scatter({x}, {x}[-1], 0, 0)",
    "{x}.clone(memory_format=torch.contiguous_format)",
    "{x}.clone(memory_format=torch.channels_last)",
    "{x}.contiguous(memory_format=torch.channels_last)",
]  # fmt: skip
WRITES = [
    "{x}.add_(100)", "{x}.mul_(3)", "{x}.fill_(7)", "{x}.copy_({y})", "{x}.add_({y})",
    "{x}[{n}] = -1", "{x}[:, 1:] = {x}[:, :-1]", "{x}[:, :-1].sub_({x}[:, 1:])", "{x}.cumsum_({a})",
    "{x}.t_()", "{x}.transpose_({a}, {b})", "{x}.unsqueeze_({a})", "{x}.squeeze_()",
    "{x}.as_strided_([2], [2])", "torch.nn.functional.relu({x}, inplace=True)",
]  # fmt: skip


def view_case(rng: random.Random) -> Case:
    sizes = [rng.choice([1, 2, 2, 3, 4]) for _ in range(rng.choice([2, 2, 3, 4]))]
    lines = [f"v0_@ = torch.arange({torch.Size(sizes).numel()}).view({sizes}).clone()"]
    names = ["v0_@"]
    scope: dict[str, Any] = {"torch": torch}
    run_eagerly(lines, scope)
    length = rng.choice([4, 6, 8, 24])
    while len(lines) < length:
        x = rng.choice([names[-1], rng.choice(names)])
        shape = scope[x.replace("@", "")].shape
        axes = list(range(len(shape)))
        is_write = rng.random() < 0.3
        line = rng.choice(WRITES if is_write else VALUES).format(
            x=x,
            y=rng.choice(names),
            a=rng.choice(axes or [0]),
            b=rng.choice(axes or [0]),
            n=rng.randrange(3),
            d=rng.randrange(-1, 2),
            p=rng.sample(axes, len(axes)),
            sizes=[2, *(size if size != 1 else 2 for size in shape)],
        )
        name = f"v{len(names)}_@"
        line = line if is_write else f"{name} = {line}"
        try:
            run_eagerly([line], scope)
        except (RuntimeError, IndexError):
            continue
        if is_write or scope[name.replace("@", "")].numel() <= 500:
            lines.append(line)
            names += [] if is_write else [name]
    return Case("views", lines, names, [scope[name.replace("@", "")] for name in names])
