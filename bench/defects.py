"""How soon the known defects of a target are found."""

import json
import statistics
from math import inf

from campaigns import ROOT, Json
from programs import Program

FLAGS = {
    "xla@2.19.1": ["--set=passes=algsimp", "--time=60s"],
    "jax@0.10.2": ["--time=5m"],
    "onnxruntime@1.32.0": ["--time=5m"],
}
MODES = {
    "default": [],
    "models": ["--motifs=models"],
    "no-feedback": ["--no-feedback"],
    "uniform": ["--no-feedback", "--uniform"],
}

# The CPU seconds at which one campaign first met each id.
Times = dict[str, float]


def known_defects(target: str) -> list[str]:
    """Returns the ids in reproducers/ that fail on the target with its default passes."""
    ids = []
    for folder in sorted(ROOT.glob("reproducers/*/")):
        case = json.loads((folder / "case.json").read_bytes())
        replay = json.loads((folder / "replays.json").read_bytes()).get(target, {})
        if replay.get("kind") == case["kind"] and "passes" not in case["options"]:
            ids.append(case["id"])
    return ids


def times_of(summary: Json, findings: list[Json]) -> Times:
    load = summary["cpu_seconds"] / summary["seconds"]
    return {finding["id"]: finding["first_seen_s"] * load for finding in findings}


def median_time(defect: str, runs: list[Times]) -> float:
    return statistics.median(run.get(defect, inf) for run in runs)


def report(title: str, known: list[str], runs: dict[str, list[Times]]) -> None:
    print(f"{title:52}" + "".join(f"{name:>20}" for name in runs))
    print(f"{'':52}" + f"{'seeds':>7}{'median CPU s':>13}" * len(runs))
    for defect in known:
        cells = (
            f"{sum(defect in run for run in own):7}{median_time(defect, own):13.1f}"
            for own in runs.values()
        )
        print(f"  {defect:50}" + "".join(cells))
    for name, own in runs.items():
        counts = [len(run.keys() & set(known)) for run in own]
        others = {defect for run in own for defect in run} - set(known)
        print(f"  {name}: known defects found by each seed: {counts}")
        print(f"  {name}: other ids: {' '.join(sorted(others)) or 'none'}", flush=True)
    first, *later = runs.values()
    found = [defect for defect in known if 0 < median_time(defect, first) < inf]
    if later and found:
        ratios = [median_time(defect, later[0]) / median_time(defect, first) for defect in found]
        print(
            f"  median ratio of the times to {len(found)} defects: {statistics.median(ratios):.2f}"
        )


def bench_known(
    programs: list[Program], target: str, time: str, seeds: int, modes: list[str], keep: str | None
) -> None:
    flags = [*FLAGS[target][:-1], f"--time={time}" if time else FLAGS[target][-1]]
    for mode in modes:
        runs: dict[str, list[Times]] = {program.name: [] for program in programs}
        for seed in range(1, seeds + 1):
            for program in programs:
                result = program.search(target, *flags, *MODES[mode], f"--seed={seed}", keep=keep)
                runs[program.name].append(times_of(*result))
        report(f"{target}, {mode}", known_defects(target), runs)


def found_by_most(runs: list[Times]) -> set[str]:
    return {defect for run in runs for defect in run if median_time(defect, runs) < inf}


def bench_sooner(programs: list[Program], target: str, seeds: int, keep: str | None) -> None:
    """What the first program finds in five minutes, and the last in half of that."""
    old: list[Times] = []
    new: list[Times] = []
    for seed in range(1, seeds + 1):
        for runs, program, time in ((old, programs[0], "5m"), (new, programs[-1], "150s")):
            flags = [*FLAGS[target][:-1], f"--time={time}", f"--seed={seed}"]
            runs.append(times_of(*program.search(target, *flags, keep=keep)))
    wanted, found = found_by_most(old), found_by_most(new)
    ratios = [median_time(defect, new) / max(median_time(defect, old), 0.1) for defect in wanted]
    print(
        f"{target}: {len(wanted & found)} of {len(wanted)} ids in half of the time, and"
        f" {len(found - wanted)} others; median ratio of the times: {statistics.median(ratios):.2f}"
    )
    for defect in sorted(wanted - found):
        print(f"  not {defect}, which took {median_time(defect, old):.0f} CPU s", flush=True)
