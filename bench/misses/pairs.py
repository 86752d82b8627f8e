"""Makes pairs of graphs that differ by one slip. misfold has no say in which are kept.

A pair is a folder with before.FORMAT, after.FORMAT and pair.json.
"""

import itertools
import json
import math
import pickle
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from arrays import DTYPES, TYPE_NAMES, decode
from campaigns import fuzz

from misses.evaluator import Arrays, clearly_differ, lost_half_the_digits, lost_the_number
from misses.formats import NAN, PRECISION, SLIPS, Format

GRAPHS_PER_CAMPAIGN = 2000
TRIES_PER_SLIP = 4
# Where a slip shows, if not by a clear difference.
SHOWS = {PRECISION: lost_half_the_digits, NAN: lost_the_number}


def generated(form: Format, first_seed: int) -> Iterator[tuple[bytes, list[Arrays]]]:
    """Yields the distinct graphs of campaigns without end, each with its sets of inputs."""
    seen = set()
    for seed in itertools.count(first_seed):
        with tempfile.NamedTemporaryFile() as file:
            recorder = [sys.executable, str(Path(__file__).with_name("recorder.py"))]
            run = shlex.join([*recorder, file.name, form.name])
            runs = f"--runs={GRAPHS_PER_CAMPAIGN}"
            fuzz("--target=worker", f"--set=run={run}", f"--seed={seed}", runs)
            while file.peek(1):
                graph, sets = pickle.load(file)
                if sets and graph not in seen:
                    seen.add(graph)
                    yield graph, [[decode(*tensor) for tensor in inputs] for inputs in sets]


def as_json(array: Any) -> Any:
    def spelled(x: Any) -> Any:
        if isinstance(x, list):
            return list(map(spelled, x))
        return x if math.isfinite(x) else str(x)

    return spelled((array if array.dtype.kind in "biu" else array.astype(np.float64)).tolist())


def write_pair(
    folder: Path, form: Format, graphs: tuple[bytes, bytes], inputs: Arrays, notes: dict[str, Any]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, graph in zip(("before", "after"), graphs, strict=True):
        (folder / f"{name}.{form.extension}").write_bytes(graph)
    types = [[TYPE_NAMES[x.dtype], x.shape] for x in inputs]
    case = {**notes, "inputs": list(map(as_json, inputs)), "input_types": types}
    (folder / "pair.json").write_text(json.dumps(case) + "\n")


def read_inputs(case: dict[str, Any]) -> Arrays:
    return [
        np.array(values, np.float64 if "f" in name else DTYPES[name])
        .astype(DTYPES[name])
        .reshape(shape)
        for values, (name, shape) in zip(case["inputs"], case["input_types"], strict=True)
    ]


def unround(inputs: Arrays, random: Random) -> Arrays:
    """Generated inputs are round numbers, which survive a trip through any type."""
    shares = np.random.default_rng(random.getrandbits(32))
    return [
        x if x.dtype.kind in "biu" else np.array(x * shares.uniform(0.9, 1, x.shape), x.dtype)
        for x in inputs
    ]


def make_pair(
    folder: Path, form: Format, graph: bytes, given: Arrays, kinds: list[str], random: Random
) -> str | None:
    """Tries slips until one keeps the outputs' shapes and clearly changes their values."""
    sets = [given, unround(given, random)]
    results = form.evaluate(graph, sets)
    tried = set()
    for kind in (kind for kind in kinds for _ in range(TRIES_PER_SLIP if results else 0)):
        slip = form.slip(graph, kind, random)
        if slip is None or slip.graph in tried:
            continue
        tried.add(slip.graph)
        inputs, expected = sets[kind == PRECISION], results[kind == PRECISION]
        if not (slipped := form.evaluate(slip.graph, [inputs])):
            continue
        actual, shows = slipped[0], SHOWS.get(kind, clearly_differ)
        same_shapes = [(x.dtype, x.shape) for x in expected] == [(x.dtype, x.shape) for x in actual]
        if same_shapes and any(shows(a, b).any() for a, b in zip(expected, actual, strict=True)):
            notes = {
                "slip": kind,
                "op": slip.op,
                "outside_before": list(map(as_json, expected)),
                "outside_after": list(map(as_json, actual)),
            }
            write_pair(folder, form, (graph, slip.graph), inputs, notes)
            return kind
    return None


def make_pairs(folder: Path, form: Format, count: int, seed: int) -> None:
    random = Random(seed)
    made: Counter[str] = Counter()
    for tried, (graph, sets) in enumerate(generated(form, 1000 * seed), 1):
        # Few graphs have an attribute to lose, so the rarest slip is tried first.
        kinds = sorted(SLIPS, key=lambda kind: made[kind])
        pair = folder / f"{made.total():05}"
        with np.errstate(all="ignore"):
            kind = make_pair(pair, form, graph, random.choice(sets), kinds, random)
        if kind:
            made[kind] += 1
        if made.total() == count:
            return
        if tried == GRAPHS_PER_CAMPAIGN and not made:
            raise SystemExit(f"the evaluator of {form.name} accepts no slip")
