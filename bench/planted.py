"""How soon sample's faults are found, and how they are grouped."""

import re
import statistics
import subprocess
from collections import Counter

from campaigns import MISFOLD, SEEDS, fuzz


def faults() -> dict[str, str]:
    """Returns the stage of each of sample's faults."""
    listing = subprocess.check_output([MISFOLD, "targets", "sample"], text=True)
    return dict(re.findall(r"^  (\S+) +(\S+)", listing, re.MULTILINE))


def bench_faults() -> None:
    print(f"{'fault':24} {'found':>5} {'median CPU s':>12} {'most ops':>8}  blamed (planted in)")
    for fault, stage in faults().items():
        seconds, findings = [], []
        for seed in SEEDS:
            summary, found = fuzz(
                f"--set=faults={fault}", f"--seed={seed}", "--time=20s", "--max-findings=1"
            )
            seconds.append(summary["cpu_seconds"] if found else float("inf"))
            findings += found
        print(
            f"{fault:24} {sum(s < float('inf') for s in seconds):5}"
            f" {statistics.median(seconds):12.2f}"
            f" {max((len(f['pattern']) for f in findings), default=0):8}"
            f"  {', '.join(sorted({f['stage'] for f in findings}))} ({stage})",
            flush=True,
        )


def bench_grouping() -> None:
    faults_of_id: dict[str, set[str]] = {}
    for seed in SEEDS:
        _, findings = fuzz("--set=faults=all", f"--seed={seed}", "--runs=20000")
        alone = {f["options"]["faults"] for f in findings}
        missed = ", ".join(sorted(faults().keys() - alone)) or "none"
        print(f"seed {seed}: {len(findings)} findings; faults without one: {missed}", flush=True)
        for finding in findings:
            faults_of_id.setdefault(finding["id"], set()).add(finding["options"]["faults"])
    ids = Counter(fault for planted in faults_of_id.values() for fault in planted)
    print("faults with several ids:", {fault: n for fault, n in ids.items() if n > 1})
    print("ids of several faults:", {i: f for i, f in faults_of_id.items() if len(f) > 1})
    print(f"{len(faults_of_id)} ids, {len(faults_of_id) / len(faults()):.2f} for each fault")
