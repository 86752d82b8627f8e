"""What the benchmark needs from a format of graphs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

import numpy as np

from misses.evaluator import Arrays, Evaluator

SWAPPED = "operands swapped"
NO_ATTRIBUTE = "attribute dropped"
CONSTANT = "constant changed"
NO_OP = "op dropped"
PRECISION = "precision lost"
NAN = "NaN or infinity"
SLIPS = (SWAPPED, NO_ATTRIBUTE, CONSTANT, NO_OP, PRECISION, NAN)


@dataclass
class Slip:
    # For a constant, an op that reads it.
    op: str
    graph: bytes


@dataclass
class Step:
    """One op of a graph, with the values that the outside evaluator gave it."""

    op: str
    operands: Arrays
    results: Arrays
    # The positions of the operands that it adds or multiplies, if it can wrap.
    terms: Sequence[int]
    # Makes a graph of this op alone, for operands of these types.
    alone: Callable[[Arrays], bytes]
    # Makes the whole graph with this op's results as further inputs.
    cut: Callable[[], bytes]


class Format(Protocol):
    name: str
    extension: str
    evaluator: Evaluator

    def evaluate(self, graph: bytes, input_sets: Sequence[Arrays]) -> list[Arrays]: ...

    def slip(self, graph: bytes, kind: str, random: Random) -> Slip | None:
        """The result may be invalid, or compute the same. The evaluator decides."""

    def steps(self, graph: bytes, inputs: Arrays) -> list[Step]:
        """Empty if the format cannot take a graph apart. Then no pass is excused."""


def changed_number(number: float, dtype: Any, random: Random) -> float:
    if dtype.kind == "b":
        return not number
    others = [number + 1, number - 1, number * 2, -number]
    if dtype.kind in "iu":
        others = [x for x in others if np.iinfo(dtype).min <= x <= np.iinfo(dtype).max]
    return random.choice(others)
