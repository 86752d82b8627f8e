"""How soon the known defects of XLA are found."""

import json
import statistics
from math import inf

from campaigns import ROOT, SEEDS, fuzz, kept

FLAGS = {"xla@2.19.1": ["--set=passes=algsimp", "--time=60s"], "jax@0.10.2": ["--time=5m"]}
MODES = {
    "default": [],
    "models": ["--motifs=models"],
    "no-feedback": ["--no-feedback"],
    "uniform": ["--no-feedback", "--uniform"],
}


def known_defects(target: str) -> list[str]:
    """Returns the ids in reproducers/ that fail on the target with its default passes."""
    ids = []
    for folder in sorted(ROOT.glob("reproducers/*/")):
        case = json.loads((folder / "case.json").read_bytes())
        replay = json.loads((folder / "replays.json").read_bytes()).get(target, {})
        if replay.get("kind") == case["kind"] and "passes" not in case["options"]:
            ids.append(case["id"])
    return ids


def bench_known(target: str, time: str, modes: list[str], keep: str | None) -> None:
    known = known_defects(target)
    flags = [f"--target={target}", *FLAGS[target]]
    if time:
        flags[-1] = f"--time={time}"
    for mode in modes:
        seconds = {defect: [inf] * len(SEEDS) for defect in known}
        others = set()
        for index, seed in enumerate(SEEDS):
            folder = kept(keep, "known", target, mode, seed)
            summary, findings = fuzz(*flags, *MODES[mode], f"--seed={seed}", keep=folder)
            for finding in findings:
                if finding["id"] in seconds:
                    load = summary["cpu_seconds"] / summary["seconds"]
                    seconds[finding["id"]][index] = finding["first_seen_s"] * load
                else:
                    others.add(finding["id"])
        print(f"{target + ', ' + mode:52} {'seeds':>5} {'median CPU s':>12}")
        for defect, times in seconds.items():
            print(f"  {defect:50} {sum(t < inf for t in times):5} {statistics.median(times):12.1f}")
        counts = [sum(times[i] < inf for times in seconds.values()) for i in range(len(SEEDS))]
        print(f"  known defects found by each seed: {counts}")
        print(f"  other ids: {' '.join(sorted(others)) or 'none'}", flush=True)
