"""How soon the known defects of XLA's simplifier are found."""

import json
import statistics
from math import inf

from campaigns import ROOT, SEEDS, fuzz

TARGET = "xla@2.19.1"
MODES = {"default": [], "no-feedback": ["--no-feedback"], "uniform": ["--no-feedback", "--uniform"]}


def known_defects() -> list[str]:
    """Returns the ids in reproducers/ that the simplifier shows alone."""
    cases = [json.loads(p.read_bytes()) for p in sorted(ROOT.glob("reproducers/*/case.json"))]
    return [c["id"] for c in cases if c["target"] == TARGET and "passes" not in c["options"]]


def bench_known(time: str, modes: list[str]) -> None:
    known = known_defects()
    for mode in modes:
        seconds = {defect: [inf] * len(SEEDS) for defect in known}
        others = set()
        for index, seed in enumerate(SEEDS):
            flags = [f"--target={TARGET}", "--set=passes=algsimp", f"--time={time}", *MODES[mode]]
            summary, findings = fuzz(*flags, f"--seed={seed}")
            for finding in findings:
                if finding["id"] in seconds:
                    load = summary["cpu_seconds"] / summary["seconds"]
                    seconds[finding["id"]][index] = finding["first_seen_s"] * load
                else:
                    others.add(finding["id"])
        print(f"{mode + ', ' + time:52} {'seeds':>5} {'median CPU s':>12}")
        for defect, times in seconds.items():
            print(f"  {defect:50} {sum(t < inf for t in times):5} {statistics.median(times):12.1f}")
        counts = [sum(times[i] < inf for times in seconds.values()) for i in range(len(SEEDS))]
        print(f"  known defects found by each seed: {counts}")
        print(f"  other ids: {' '.join(sorted(others)) or 'none'}", flush=True)
