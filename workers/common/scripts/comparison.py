"""Compares what a script got with what is expected."""

import itertools
from collections.abc import Iterable, Sequence

import finding

# The right value, the (lowest, highest) that rounding allows, or None where any will do.
Allowed = float | tuple[float, float] | None


def is_allowed(value: float, allowed: Allowed) -> bool:
    if isinstance(allowed, tuple):
        return allowed[0] <= value <= allowed[1]
    if finding.IS_ABOUT_SPECIAL_VALUES:
        # So that a NaN and the sign of zero count.
        return allowed is None or repr(value) == repr(allowed)
    else:
        return allowed is None or value == allowed or (value != value and allowed != allowed)


def compare(
    label: str,
    outputs: Iterable[tuple[tuple[int, ...], Sequence[float]]],
    expected: Iterable[tuple[tuple[int, ...], Sequence[Allowed]]],
) -> int:
    """Takes the shapes and the elements in row-major order. Gives 1 if any is wrong."""
    problems = []
    for k, ((got, values), (shape, elements)) in enumerate(zip(outputs, expected, strict=True)):
        if got != shape:
            problems.append(f"output {k}: expected shape {shape}, got {got}")
            continue
        indices = itertools.product(*map(range, shape))
        for index, value, allowed in zip(indices, values, elements, strict=True):
            if not is_allowed(value, allowed):
                problems.append(f"output {k} at {list(index)}: expected {allowed}, got {value}")
    print(f"{label}:", "; ".join(problems[:4] + ["..."] * (len(problems) > 4)) or "correct")
    return 1 if problems else 0
