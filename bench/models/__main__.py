"""Usage: python -m models FOLDER EXPORTER SEED PART..., as bench/real_models.py starts it."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from campaigns import CACHE

from models import measure, planting
from models.catalog import NAMES, PAIRS, PROGRAM, Catalog, UnavailableError
from models.training import check_training_step

RUNTIMES = {name: "torch" if name == PROGRAM else "onnxruntime" for name in NAMES}
OPTIMIZERS = ["onnxruntime", "onnxsim", "onnxslim", "onnxoptimizer", "onnxscript"]
# How many slips each of these gets.
PLANTED = {"minilm": 30, "resnet18": 20}
MOST_MISSES = 2
UNAVAILABLE_STATUS = 77


def runtime_alone(path: Path, check: measure.Run) -> measure.Run:
    """Runs the model in the release of the runtime that `check` used, at the same sizes."""
    python = CACHE / check.output.split()[1] / "venv/bin/python"
    sizes = check.output.partition("agrees at ")[2].partition("\n")[0]
    run = measure.command(python, "-I", Path(__file__).with_name("alone.py"), path, sizes)
    if run.status != 0:
        sys.exit(run.output)
    return run


def check(path: Path, target: str) -> bool:
    run = measure.misfold("check", path, "--target", target)
    megabytes = path.stat().st_size / 2**20
    line = (
        f"{path.name:22}{target:15}{run.verdict:13}{run.seconds:6.1f}{run.own_seconds:9.1f}"
        f"{run.megabytes:12.0f}{run.worker_megabytes:11.0f}{4 * megabytes + 200:9.0f}"
    )
    if run.status != 0:
        line += "\n" + run.output
    elif target in RUNTIMES.values():
        alone = runtime_alone(path, run)
        line += f"{alone.seconds:9.2f}{alone.megabytes:10.0f}{run.seconds / alone.seconds:7.1f}"
    print(line, flush=True)
    return run.status == 0


def plant(catalog: Catalog, seed: int) -> bool:
    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for name, count in PLANTED.items():
            totals += planting.plant(catalog.path(name), count, seed, Path(scratch))
    print(
        f"{totals['planted']} slips: {totals['caught']} caught, "
        f"{totals['placed']} of them at the right node"
    )
    return totals["placed"] >= sum(PLANTED.values()) - MOST_MISSES


def compare_exports(catalog: Catalog, seed: int) -> bool:
    slips = 3
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            planting.plant_in_export(
                catalog.path(f"{name}.pt2"), catalog.path(name), slips, seed, Path(scratch)
            )
            for name in PAIRS
        ]
    return all(results)


def train(catalog: Catalog, _: int) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        results = [
            check_training_step(catalog.path(name), RUNTIMES[PROGRAM], Path(scratch))
            for name in ("resnet18-training.pt2", "smollm2-layers-training.pt2")
        ]
    return all(results)


def main() -> int:
    folder, exporter, seed, *parts = sys.argv[1:]
    parts = parts or [*NAMES, "legal", "slips", "exports", "training"]
    if unknown := set(parts) - {*NAMES, "legal", "slips", "exports", "training"}:
        sys.exit(
            f"there is no part {min(unknown)}; "
            f"there are {', '.join(NAMES)}, legal, slips, exports and training"
        )
    catalog = Catalog(Path(folder), exporter)
    checks = [(name, RUNTIMES[name]) for name in NAMES if name in parts]
    if "legal" in parts:
        checks += [(name, target) for name in PLANTED for target in OPTIMIZERS]
    passed = []
    is_complete = True
    if checks:
        print(
            f"{'model':22}{'target':15}{'verdict':13} CPU s  misfold  misfold MB  worker MB"
            "  goal MB  alone s  alone MB  times"
        )
    for name, target in dict.fromkeys(checks):
        try:
            passed.append(check(catalog.path(name), target))
        except UnavailableError as error:
            print(f"{name:22}{target:15}not run: {error}")
            is_complete = False
    for part, run in {"slips": plant, "exports": compare_exports, "training": train}.items():
        try:
            passed += [run(catalog, int(seed))] if part in parts else []
        except UnavailableError as error:
            print(f"{part} not run: {error}")
            is_complete = False
    if not all(passed):
        return 1
    return 0 if is_complete else UNAVAILABLE_STATUS


if __name__ == "__main__":
    sys.exit(main())
