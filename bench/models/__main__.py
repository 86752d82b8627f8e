"""Usage: python -m models FOLDER EXPORTER SEED PART..., as bench/real_models.py starts it."""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from models import measure, planting
from models.catalog import NAMES, Catalog, UnavailableError

OPTIMIZERS = ["onnxruntime", "onnxsim", "onnxslim", "onnxoptimizer", "onnxscript"]
# How many slips each of these gets.
PLANTED = {"minilm": 30, "resnet18": 20}
MOST_MISSES = 2
UNAVAILABLE_STATUS = 77


def check(path: Path, target: str) -> bool:
    run = measure.misfold("check", path, "--target", target)
    print(
        f"{path.stem:18}{target:15}{run.verdict:13}{run.seconds:6.1f}{run.own_seconds:9.1f}"
        f"{run.megabytes:12.0f}{run.worker_megabytes:11.0f}",
        flush=True,
    )
    if run.status != 0:
        print(run.output)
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


def main() -> int:
    folder, exporter, seed, *parts = sys.argv[1:]
    parts = parts or [*NAMES, "legal", "slips"]
    if unknown := set(parts) - {*NAMES, "legal", "slips"}:
        sys.exit(f"there is no part {min(unknown)}; there are {', '.join(NAMES)}, legal and slips")
    catalog = Catalog(Path(folder), exporter)
    checks = [(name, OPTIMIZERS[0]) for name in NAMES if name in parts]
    if "legal" in parts:
        checks += [(name, target) for name in PLANTED for target in OPTIMIZERS]
    passed = []
    is_complete = True
    if checks:
        print(f"{'model':18}{'target':15}{'verdict':13} CPU s  misfold  misfold MB  worker MB")
    for name, target in dict.fromkeys(checks):
        try:
            passed.append(check(catalog.path(name), target))
        except UnavailableError as error:
            print(f"{name:18}{target:15}not run: {error}")
            is_complete = False
    if "slips" in parts:
        try:
            passed.append(plant(catalog, int(seed)))
        except UnavailableError as error:
            print(f"slips not run: {error}")
            is_complete = False
    if not all(passed):
        return 1
    return 0 if is_complete else UNAVAILABLE_STATUS


if __name__ == "__main__":
    sys.exit(main())
