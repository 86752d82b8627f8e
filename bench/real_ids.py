"""How many ids the real defects of a target get, over ten seeds."""

from campaigns import ROOT, SEEDS, fuzz, kept

TIMES = {"xla@2.19.1": "60s", "onnxruntime@1.32.0": "2m"}
LABELS = ROOT / "bench/same_defect.txt"


def defect_of_id() -> dict[str, int]:
    """Each line of the labels has the ids of one defect."""
    lines = [line.partition("#")[0].split() for line in LABELS.read_text().splitlines()]
    return {name: number for number, names in enumerate(lines) for name in names}


def bench_ids(keep: str | None) -> None:
    labels = defect_of_id()
    for target, time in TIMES.items():
        ids: set[str] = set()
        for seed in SEEDS:
            flags = [f"--target={target}", f"--time={time}", f"--seed={seed}"]
            ids.update(f["id"] for f in fuzz(*flags, keep=kept(keep, "ids", target, seed))[1])
        labelled = ids & labels.keys()
        defects = len({labels[name] for name in labelled})
        print(
            f"{target}: {len(labelled)} ids for {defects} defects,"
            f" {len(labelled) / max(defects, 1):.2f} for each"
        )
        print(f"  not counted, for lack of a label: {' '.join(sorted(ids - labelled)) or 'none'}")
