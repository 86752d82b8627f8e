"""Replays reproducers on one version of a target, runs their exports, and saves the results."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from known import xla_tests
from known.reproducers import ROOT, Reproducer, name_of, product_of, version_order, write_by_line

MISFOLD = Path(os.environ.get("MISFOLD_BUILD", ROOT / "build"), "misfold")
WRONG_RESULTS = ("wrong-value", "wrong-shape")


def _misfold(*words: str | Path) -> dict[str, Any]:
    if not MISFOLD.exists():
        raise SystemExit(f"{MISFOLD} is missing. Run: scripts/build")
    run = subprocess.run([MISFOLD, *words, "--json"], capture_output=True, text=True, check=False)
    if not run.stdout:
        raise RuntimeError(run.stderr.strip())
    return dict(json.loads(run.stdout))


def _replay(reproducers: list[Reproducer], label: str) -> dict[str, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        for reproducer in reproducers:
            shutil.copytree(reproducer.folder, Path(folder, reproducer.id))
        try:
            replays = _misfold("replay", folder, f"--target={label}")["replays"]
        except RuntimeError as error:
            raise SystemExit(error) from None
    if any(replay.pop("target") != label for replay in replays):
        raise SystemExit(f"give the version too, as in {label}@1.0")
    return {replay.pop("id"): replay for replay in replays}


def _export_ends(failing: list[Reproducer], label: str) -> dict[str, str]:
    """For each id "failed", "passed" or "did not start"."""
    ends = {reproducer.id: "did not start" for reproducer in failing}
    sources = {}
    for reproducer in failing:
        try:
            if name_of(label) == "xla":
                exported = _misfold("export", reproducer.folder, "--format=gtest")
                sources[reproducer.id] = exported["text"]
            else:
                issue = _misfold("export", reproducer.folder, "--format=issue", f"--target={label}")
                ends[reproducer.id] = issue["runs"][-1]["end"]
                if ends[reproducer.id] != "failed":
                    print(f"{reproducer.id}: {issue['caveat']}")
        except RuntimeError as error:
            print(f"{reproducer.id}: {error}")
    return ends | xla_tests.run_together(sources, label)


def is_set_up(label: str) -> bool:
    command: list[str | Path] = [MISFOLD, "targets", label]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def record(reproducers: list[Reproducer], label: str, runs_exports: bool = True) -> None:
    """Leaves out the reproducers of other products."""
    chosen = [one for one in reproducers if one.product == product_of(label)]
    if not chosen:
        return
    replays = _replay(chosen, label)
    if runs_exports:
        wrong = [one for one in chosen if replays[one.id]["kind"] in WRONG_RESULTS]
        for name, end in _export_ends(wrong, label).items():
            replays[name]["export"] = end
    for reproducer in chosen:
        replay = replays[reproducer.id]
        export = f"(export {replay['export']})" if "export" in replay else ""
        print(label, reproducer.id, replay["kind"], replay.get("shows", ""), export)
        # triage reads these from case.json.
        if label == reproducer.case["target"] and replay["kind"] == reproducer.case["kind"]:
            for key in ("pass", "presets", "shows"):
                if key in replay:
                    reproducer.case[key] = replay[key]
            write_by_line(reproducer.folder / "case.json", reproducer.case)
        replay.pop("presets", None)
        recorded = reproducer.replays
        recorded[label] = replay
        write_by_line(
            reproducer.folder / "replays.json",
            {key: recorded[key] for key in sorted(recorded, key=version_order)},
        )
