"""How many ids the real defects of a target get, over several seeds."""

from campaigns import ROOT
from programs import Program

TIMES = {"xla@2.19.1": "60s", "onnxruntime@1.32.0": "2m"}
LABELS = ROOT / "bench/same_defect.txt"


def defect_of_id() -> dict[str, int]:
    """Each line of the labels has the ids of one defect."""
    lines = [line.partition("#")[0].split() for line in LABELS.read_text().splitlines()]
    return {name: number for number, names in enumerate(lines) for name in names}


def bench_ids(programs: list[Program], targets: list[str], seeds: int, keep: str | None) -> None:
    labels = defect_of_id()
    for target in targets or TIMES:
        found: dict[str, set[str]] = {program.name: set() for program in programs}
        for seed in range(1, seeds + 1):
            for program in programs:
                flags = [f"--time={TIMES[target]}", f"--seed={seed}"]
                findings = program.search(target, *flags, keep=keep)[1]
                found[program.name].update(finding["id"] for finding in findings)
        for name, ids in found.items():
            labelled = ids & labels.keys()
            defects = len({labels[one] for one in labelled})
            print(
                f"{target}, {name}: {len(labelled)} ids for {defects} defects,"
                f" {len(labelled) / max(defects, 1):.2f} for each"
            )
            unlabelled = " ".join(sorted(ids - labelled)) or "none"
            print(f"  not counted, for lack of a label: {unlabelled}", flush=True)
