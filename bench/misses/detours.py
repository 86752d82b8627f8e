"""Chains of ops that change nothing in exact arithmetic, but lose digits or give a NaN."""

from random import Random

import ml_dtypes
from arrays import DTYPES

from misses.formats import NAN, PRECISION

DETOURS = (PRECISION, NAN)

# ("convert", type), ("add", number), ("multiply", number), ("exp", None) or ("log", None).
Link = tuple[str, str | float | None]

NARROWER = {
    "f64": ["f32", "f16"],
    "f32": ["f16", "bf16"],
    "f16": ["bf16"],
    "s32": ["f16", "bf16", "f32"],
    "s64": ["f16", "f32"],
}


def detour(kind: str, type_name: str, random: Random) -> list[Link]:
    """Empty if there is none for a value of this type."""
    choices: list[list[Link]] = []
    if kind == PRECISION:
        narrower = NARROWER.get(type_name, [])
        choices = [[("convert", other), ("convert", type_name)] for other in narrower]
    if type_name in ("f16", "bf16", "f32", "f64"):
        limits = ml_dtypes.finfo(DTYPES[type_name])
        absorbing = 2.0 ** (limits.nmant + random.choice([-4, 0, 4]))
        huge = 2.0 ** (limits.maxexp * 3 // 4)
        if kind == PRECISION:
            choices.append([("add", absorbing), ("add", -absorbing)])
        else:
            choices = [
                [("log", None), ("exp", None)],
                [("multiply", 256.0), ("exp", None), ("log", None), ("multiply", 1 / 256)],
                [("multiply", factor) for factor in (huge, huge, 1 / huge, 1 / huge)],
            ]
    return random.choice(choices) if choices else []
