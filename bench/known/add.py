"""Makes reproducers of a campaign's findings."""

import json
import re
import shutil
from pathlib import Path

from known import record
from known.reproducers import (
    Reproducer,
    name_of,
    newest_releases,
    product_of,
    read_json,
    read_reproducers,
)


def _about(sentence: str, cause: str, folder: Path) -> dict[str, str]:
    if same := re.fullmatch(r"same as (\S+?)\.?", sentence):
        if "defect" not in read_json(folder / same[1] / "about.json"):
            raise SystemExit(f"{same[1]} has no sentence of its own; name the reproducer that has")
        return {"same_as": same[1]}
    defect, link, address = sentence.partition("https://")
    if len(defect.split()) < 2 or len(address.split()) > 1:
        raise SystemExit(f"expected a sentence, and after it at most one address: {sentence}")
    about = {"defect": defect.strip(), "report": link + address.strip()}
    return about | ({"cause": cause} if cause else {})


def _copy(source: Path, sentence: str, cause: str, folder: Path) -> Reproducer:
    case = read_json(source / "case.json")
    if "@" not in case.get("target", "") or "id" not in case:
        raise SystemExit(f"{source} is not a finding on a version of a real target")
    about = _about(sentence, cause, folder)
    copy = folder / case["id"]
    # An id does not depend on the target, so two targets can share one.
    name = name_of(case["target"])
    if copy.exists() and name_of(read_json(copy / "case.json")["target"]) != name:
        copy = folder / f"{case['id']}_{name}"
    if copy.exists():
        raise SystemExit(f"{copy} exists already. To replace it, delete it first.")
    shutil.copytree(source, copy)
    (copy / "about.json").write_text(json.dumps(about, indent=2) + "\n", encoding="utf-8")
    return Reproducer(copy, case, about, {})


def _record(added: list[Reproducer], root: Path) -> None:
    for label in sorted({one.case["target"] for one in added}):
        own = [one for one in added if one.case["target"] == label]
        record.record(own, label)
        for one in own:
            if one.replays[label]["kind"] in ("none", "skipped"):
                raise SystemExit(f"{one.id} does not fail on {label}")
    for label in newest_releases(read_reproducers(root)):
        left = [r for r in added if r.product == product_of(label) and label not in r.replays]
        if left and record.is_set_up(label):
            record.record(left, label)
        elif left:
            print(
                f"Not tried on {label}. Set it up, and run: scripts/findings record --new {label}"
            )


def add(findings: list[tuple[Path, str]], cause: str, root: Path) -> None:
    """Takes each finding's folder with its sentence. Adds all of them, or none."""
    added: list[Reproducer] = []
    try:
        for source, sentence in findings:
            added.append(_copy(source, sentence, cause, root / "reproducers"))
        _record(added, root)
    except BaseException:
        for one in added:
            shutil.rmtree(one.folder)
        print("Nothing was added.")
        raise
