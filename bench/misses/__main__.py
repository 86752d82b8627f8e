"""Judges the pairs of each format, after making them if the folder has too few.

Usage: python -m misses FOLDER COUNT SEED [FORMAT...]
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import ml_dtypes
from arrays import add_type
from campaigns import MISFOLD

from misses.excuses import excuse
from misses.formats import Format
from misses.hlo_format import Hlo
from misses.onnx_format import Onnx
from misses.pairs import make_pairs, read_inputs
from misses.torch_format import Torch
from misses.tosa_format import Tosa

FORMATS: dict[str, Callable[[], Format]] = {"hlo": Hlo, "onnx": Onnx, "aten": Torch, "tosa": Tosa}
# Any other status, such as that for a graph which misfold refuses, is an error.
OUTCOMES = {1: "caught", 4: "skipped", 0: "passed"}
COLUMNS = [*OUTCOMES.values(), "error"]
PROVED = "proved for all finite inputs"


def diff(before: Path, after: Path, inputs: Path) -> tuple[str, str]:
    """Returns the outcome, and misfold's verdict in words."""
    command: list[str | Path] = [MISFOLD, "diff", before, after, "--inputs", inputs]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    verdict = " ".join((run.stdout or run.stderr).partition("\n")[0].split())
    if PROVED in run.stdout:
        verdict += f", {PROVED}"
    return OUTCOMES.get(run.returncode, "error"), verdict or f"status {run.returncode}"


def print_table(title: str, rows: dict[str, Counter[str]]) -> None:
    print(f"\n{title:28} {'pairs':>6}", *(f"{column:>8}" for column in COLUMNS))
    for name, counts in sorted(rows.items()):
        shares = (f"{counts[column] / counts.total():8.1%}" for column in COLUMNS)
        print(f"  {name:26} {counts.total():6}", *shares)


def judge(pairs: list[Path], form: Format) -> Counter[str]:
    """Prints the shares by op and by slip, and each pair that was not caught."""
    by_op: dict[str, Counter[str]] = defaultdict(Counter)
    by_slip: dict[str, Counter[str]] = defaultdict(Counter)
    excuses: Counter[str] = Counter()
    lines = []
    for pair in pairs:
        case = json.loads(pair.read_bytes())
        before, after = (pair.with_name(f"{name}.{form.extension}") for name in ("before", "after"))
        outcome, verdict = diff(before, after, pair)
        by_op[case["op"]][outcome] += 1
        by_slip[case["slip"]][outcome] += 1
        if outcome == "passed":
            kind, op = excuse(form, before.read_bytes(), after.read_bytes(), read_inputs(case))
            excuses[kind] += 1
            verdict += f" [{kind}{op and ' at '}{op}]"
        if outcome != "caught":
            name = f"{form.name}/{pair.parent.name}"
            lines.append(f"  {outcome:8}{name}  {case['op']}, {case['slip']}: {verdict}")
    print_table(f"{form.name}, by op", by_op)
    print_table(f"{form.name}, by slip", by_slip)
    print(f"\n{form.name}, not caught", *sorted(lines), sep="\n")
    print(f"{form.name}, wrongly proved: {sum(PROVED in line for line in lines)}")
    print(f"{form.name}, passes: {dict(excuses.most_common())}", flush=True)
    return sum(by_slip.values(), Counter())


def main() -> None:
    add_type("bf16", ml_dtypes.bfloat16)
    count, seed = map(int, sys.argv[2:4])
    totals = {}
    for name in sys.argv[4:] or FORMATS:
        if name not in FORMATS:
            sys.exit(f"there is no format {name}; there are {', '.join(FORMATS)}")
        form = FORMATS[name]()
        folder = Path(sys.argv[1], form.name)
        with closing(form.evaluator):
            if len(list(folder.glob("*/pair.json"))) < count:
                make_pairs(folder, form, count, seed)
            totals[form.name] = judge(sorted(folder.glob("*/pair.json"))[:count], form)
    print_table("in all", totals)


if __name__ == "__main__":
    main()
