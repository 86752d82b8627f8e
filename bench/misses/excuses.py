"""What in a pair could excuse a pass, from the outside evaluator's values alone.

An excuse gives an op other results that it could as well have had. It counts only for the
elements of the output that change with them.
"""

from collections.abc import Callable
from typing import Any

import ml_dtypes
import numpy as np
from arrays import TYPE_NAMES

from misses.evaluator import Arrays, clearly_differ, flattened
from misses.formats import Format, Step

NUDGES = 16
NUDGE_ULPS = 2
LARGE = 1000


def is_float(array: Any) -> bool:
    return "f" in TYPE_NAMES[array.dtype]


def made_finite(arrays: Arrays, nan: float) -> Arrays:
    return [
        np.nan_to_num(x.astype(np.float64), nan=nan, posinf=LARGE, neginf=-LARGE).astype(x.dtype)
        if is_float(x)
        else x
        for x in arrays
    ]


def without_special_values(form: Format, step: Step) -> list[Arrays]:
    """The op's results with numbers in place of each NaN and infinity."""
    if np.isfinite(flattened([*step.operands, *step.results])).all():
        return []
    others = [made_finite(step.results, nan) for nan in (-LARGE, 0, LARGE)]
    if step.operands:
        sets = [made_finite(step.operands, nan) for nan in (-LARGE, 0, LARGE)]
        others += form.evaluate(step.alone(step.operands), sets)
    return others


def without_wraps(form: Format, step: Step) -> list[Arrays]:
    """The op's signed results, changed where the same op in floats is half their range away."""
    if not step.terms or any(x.dtype.kind != "i" for x in step.results):
        return []
    floats = [x.astype(np.float32) if i in step.terms else x for i, x in enumerate(step.operands)]
    return [
        [
            np.where(abs(wide.astype(np.float64) - x) > 2.0 ** (8 * x.itemsize - 1), other, x)
            for wide, x in zip(outputs, step.results, strict=True)
            for other in [x.dtype.type(end * np.iinfo(x.dtype).max)]
        ]
        for outputs in form.evaluate(step.alone(floats), [floats])
        for end in (-1, 0, 1)
    ]


def nudged(array: Any, random: Any) -> Any:
    if not is_float(array):
        return array
    unit = NUDGE_ULPS * float(ml_dtypes.finfo(array.dtype).eps)
    wide = array.astype(np.float64)
    shift = random.choice([-unit, unit], array.shape) * np.where(wide == 0, 1e-4, abs(wide))
    return np.asarray(wide + shift).astype(array.dtype)


def with_ties_broken(form: Format, step: Step) -> list[Arrays]:
    """The op's results where moving its float operands by two ulps changes them clearly."""
    if not any(map(is_float, step.operands)):
        return []
    random = np.random.default_rng(0)
    sets = [[nudged(x, random) for x in step.operands] for _ in range(NUDGES)]
    return [
        [np.where(clearly_differ(a, b), a, b) for a, b in zip(moved, step.results, strict=True)]
        for moved in form.evaluate(step.alone(step.operands), sets)
        if [x.shape for x in moved] == [x.shape for x in step.results]
    ]


EXCUSES: dict[str, Callable[[Format, Step], list[Arrays]]] = {
    "NaN or infinity": without_special_values,
    "signed wrap": without_wraps,
    "tie": with_ties_broken,
}


def excuse(form: Format, before: bytes, after: bytes, inputs: Arrays) -> tuple[str, str]:
    """Returns the class of a pass, and the op that shows it."""
    outputs = {graph: flattened(form.evaluate(graph, [inputs])[0]) for graph in (before, after)}
    unexplained = clearly_differ(outputs[before], outputs[after])
    if not unexplained.any():
        # The slip only lost digits, or gave a NaN.
        unexplained = np.isfinite(outputs[before]) & (outputs[before] != outputs[after])
    # A NaN, an infinity or a wrap that only the slip brings is no excuse.
    for graph, kinds in ((before, list(EXCUSES)), (after, ["tie"])):
        steps = form.steps(graph, inputs)
        for kind, step in ((kind, step) for kind in kinds for step in steps):
            with np.errstate(all="ignore"):
                sets = [[*inputs, *results] for results in EXCUSES[kind](form, step)]
            for moved in map(flattened, form.evaluate(step.cut(), sets) if sets else []):
                if moved.shape == unexplained.shape:
                    unexplained &= moved == outputs[graph]
            if not unexplained.any():
                return kind, step.op
    return "unexplained", ""
