"""Plants slips in a model, and counts those that `diff` catches and places."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime

from models import measure, slips

# A slip is kept if it moves an element by this share of the output's root mean square. Legal
# rewrites move MiniLM's and ResNet-18's by less than a tenth of that.
LEAST_CHANGE = 1e-4
# Of nodes to try for one slip.
MOST_TRIES = 12


def usual_inputs(model: Any) -> dict[str, Any]:
    """Returns an image, or two sentences. misfold does not get these."""
    chance = np.random.default_rng(1)
    if model.graph.input[0].name == "image":
        return {"image": chance.normal(size=(1, 3, 224, 224)).astype(np.float32)}
    words = {
        "input_ids": chance.integers(1000, 30000, (2, 9)),
        "attention_mask": (np.arange(9) < [[9], [6]]).astype(np.int64),
        "token_type_ids": np.zeros((2, 9), np.int64),
    }
    return {port.name: words[port.name] for port in model.graph.input}


def output_of(model: Any) -> Any:
    """Returns what ONNX Runtime computes without optimization, or None if it refuses."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString(), options)
        return session.run(None, usual_inputs(model))[0]
    except Exception:  # Its errors share no narrower class.
        return None


def telling_slips(model: Any, chance: random.Random) -> Iterator[tuple[str, Any, Any, float]]:
    """Yields each kind in turn: its name, the node, the wrong model, and how wrong that is."""
    expected = output_of(model)
    size = np.sqrt(np.mean(expected**2))
    used = set()
    kinds = list(slips.SLIPS)
    while kinds:
        for slip in list(kinds):
            candidates = slips.slipped_models(model, slip, chance)
            fresh = (pair for pair in candidates if (slip, pair[0].output[0]) not in used)
            for node, wrong in itertools.islice(fresh, MOST_TRIES):
                used.add((slip, node.output[0]))
                slips.rename(wrong, chance)
                actual = output_of(wrong)
                if actual is None or actual.shape != expected.shape:
                    continue
                change = np.nan_to_num(np.abs(actual - expected), nan=np.inf).max() / size
                if change >= LEAST_CHANGE:
                    yield slip.__name__.replace("_", " "), node, wrong, change
                    break
            else:
                kinds.remove(slip)


def plant_in_export(program: Path, export: Path, count: int, seed: int, scratch: Path) -> bool:
    """Whether the export passes against its program, and fails with each slip."""
    runs = {"as exported": measure.misfold("diff", program, export)}
    planted = telling_slips(onnx.load(export), random.Random(seed))
    for kind, _, wrong, change in itertools.islice(planted, count):
        onnx.save(wrong, scratch / "wrong.onnx")
        runs[f"{kind}, {change:.0e}"] = measure.misfold("diff", program, scratch / "wrong.onnx")
    for what, run in runs.items():
        print(f"{export.stem:24}{what:36}{run.verdict:13}{run.seconds:5.1f} s", flush=True)
    return [run.verdict for run in runs.values()] == ["none"] + ["wrong-value"] * count


def plant(path: Path, count: int, seed: int, scratch: Path) -> Counter[str]:
    """Prints a line for each slip, and returns the totals."""
    totals: Counter[str] = Counter()
    planted = telling_slips(onnx.load(path), random.Random(seed))
    for kind, node, wrong, change in itertools.islice(planted, count):
        onnx.save(wrong, scratch / "wrong.onnx")
        run = measure.misfold("diff", path, scratch / "wrong.onnx")
        place = re.search(r"differ from tensor (\S+) ", run.output)
        named = place[1] if place else "no node"
        is_caught = run.verdict == "wrong-value"
        is_placed = is_caught and named == node.output[0]
        totals.update(planted=1, caught=int(is_caught), placed=int(is_placed))
        result = "caught" if is_placed else f"names {named}" if is_caught else run.verdict
        print(
            f"{path.stem:9}{kind:25}{node.op_type:11}{change:8.1e}{run.seconds:5.1f} s  "
            f"{result}  ({node.output[0]})",
            flush=True,
        )
    return totals
