"""assert_keeps_values: a campaign as one line of a test."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from misfold import _api
from misfold._command import Error, Flag, StrPath
from misfold._files import Graph
from misfold._host import Rewrite, name_of
from misfold._regression import first_argument, regression_test
from misfold._results import Campaign, Finding, Verdict, read_finding

DEFAULT_RUNS = 2000
# The flags of `fuzz` that also decide how one graph is judged.
_JUDGING_FLAGS = ("set", "strict")


def assert_keeps_values(
    rewrite: Rewrite,
    like: Graph | Sequence[Graph] = (),
    *,
    runs: int | None = None,
    time: float | str | None = None,
    seed: int | None = None,
    dialect: str | None = None,
    rules: Sequence[str] = (),
    saved: StrPath | None = ".misfold",
    **flags: Flag,
) -> Campaign:
    """Fuzzes `rewrite` on graphs like these, and raises AssertionError at its first failure.

    Each graph of `like` is judged first, whole and on its own inputs. The test also fails if one
    of those cannot be judged, if the rewrite changed no graph, or if one of `rules` never fired.
    Failures are kept in the folder `saved`, and are tried first the next time. The other arguments
    are those of `fuzz`. Without `runs` and `time`, it runs 2,000 graphs.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    if not callable(rewrite):
        raise TypeError(f"the rewrite must be callable, and not {type(rewrite).__name__}")
    name = name_of(rewrite)
    caller = sys._getframe(1)
    judging = {key: flags[key] for key in _JUDGING_FLAGS if key in flags}

    def failure(headline: str, shown: Finding | Verdict, finding: Finding) -> AssertionError:
        test = regression_test(
            finding, first_argument(caller, "assert_keeps_values") or name, judging
        )
        saving = "" if store is None else f"{_save(finding, test, store / finding.id)}\n"
        return AssertionError(f"{headline}\n\n{shown}\n\n{saving}As a regression test:\n\n{test}")

    with tempfile.TemporaryDirectory(prefix="misfold-") as scratch:
        paths = _api.like_files(like, Path(scratch))
        dialect = _api.dialect_for(paths, dialect).name
        store = None if saved is None else Path(saved, _store_name(name, dialect))
        if store is not None and (again := _first_still_failing(store, rewrite, judging)):
            verdict, finding = again
            # What was reduced from a model in `like` has the seed 0.
            origin = finding.data["seed"]
            case = f"a case that seed={origin} found" if origin else "a saved case"
            raise failure(f"{name} still fails on {case}", verdict, finding)

        tolerated: Counter[str] = Counter()
        for number, path in enumerate(paths):
            verdict = _api.check(path, None, target=rewrite, dialect=dialect, **judging)
            if verdict.kind == "skipped":
                raise AssertionError(f"{name} could not be judged on like[{number}]\n\n{verdict}")
            if not verdict.ok:
                headline = f"{name} fails on like[{number}]"
                reduced = _reduced(path, rewrite, dialect, judging, Path(scratch, "reduced"))
                if reduced is None:
                    raise AssertionError(f"{headline}\n\n{verdict}")
                raise failure(headline, reduced, reduced)
            if verdict.kind != "none":
                tolerated[verdict.kind] += 1

        out = flags.pop("out", None) or Path(scratch, "out")
        if not isinstance(out, str | os.PathLike):
            raise TypeError("out takes a path")
        flags.setdefault("max_findings", 1)
        campaign = _api.fuzz(
            rewrite,
            like=paths,
            runs=DEFAULT_RUNS if runs is None and time is None else runs,
            time=time,
            seed=seed,
            dialect=dialect,
            rules=rules,
            out=out,
            **flags,
        )
        if campaign.findings:
            finding = campaign.findings[0]
            raise failure(f"{name} fails with seed={campaign.seed}", finding, finding)

    if doubt := _doubt(campaign, name):
        raise AssertionError(f"{doubt} (seed={campaign.seed})\n\n{_skips(campaign)}".rstrip())
    tolerated.update(campaign.data["tolerated"])
    notes = [f"{rule} fired on {count}" for rule, count in sorted(campaign.fired.items())]
    notes += [f"{count} tolerated as {kind}" for kind, count in sorted(tolerated.items())]
    if skipped := campaign.graphs - campaign.checked:
        notes.append(f"{skipped} could not be judged")
    summary = (
        f"{name} changed {campaign.changed} of {campaign.graphs} graphs, and kept their values"
    )
    print(f"misfold: {'; '.join([summary, *notes])} (seed={campaign.seed})")
    return campaign


def _reduced(
    path: Path, rewrite: Rewrite, dialect: str, flags: Mapping[str, Flag], out: Path
) -> Finding | None:
    """None if the failure does not repeat."""
    try:
        return next(
            iter(_api.reduce(path, None, target=rewrite, dialect=dialect, out=out, **flags)), None
        )
    except Error:
        return None


def _store_name(rewrite_name: str, dialect: str) -> str:
    """The same while the rewrite is being fixed, and different for each test."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "")
    digest = hashlib.sha256(os.fsencode(f"{test}\n{rewrite_name}\n{dialect}")).hexdigest()
    return re.sub(r"\W", "", rewrite_name) + "-" + digest[:8]


def _first_still_failing(
    store: Path, rewrite: Rewrite, flags: Mapping[str, Flag]
) -> tuple[Verdict, Finding] | None:
    for case in sorted(store.glob("*/case.json")):
        try:
            finding = read_finding(case.parent.absolute(), lambda *_: "", is_kept=True)
        except Error as error:
            warnings.warn(f"misfold: a saved failure is left out: {error}", stacklevel=3)
            continue
        verdict = _api.check(case.parent, None, target=rewrite, dialect=None, **flags)
        if not verdict.ok and verdict.kind != "skipped":
            return verdict, finding
    return None


def _save(finding: Finding, test: str, folder: Path) -> str:
    """Returns a sentence for the report. A read-only checkout must not hide the failure."""
    try:
        if finding.folder is not None and finding.folder != folder.absolute():
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(finding.folder, folder)
        # pytest puts an E before each line of a message, which is a nuisance to paste.
        (folder / "regression.py").write_text(test, encoding="utf-8")
    except OSError as error:
        return f"The case could not be saved: {error}"
    return f"The case is saved in {folder}, with this test as regression.py."


def _doubt(campaign: Campaign, name: str) -> str:
    """Why a campaign without findings is no pass."""
    if campaign.data["unfinished"]:
        return f"{name} failed on a graph, but the time was up before that was reduced"
    if campaign.changed == 0 and 2 * campaign.checked > campaign.graphs:
        return (
            f"{name} changed none of {campaign.graphs} graphs, so nothing was tested; "
            "give like= a model that it rewrites"
        )
    if not campaign.ok or campaign.changed == 0:
        return f"only {campaign.checked} of {campaign.graphs} graphs could be judged"
    if never := [rule for rule, count in campaign.fired.items() if count == 0]:
        return f"these rules never fired, so they were not tested: {', '.join(never)}"
    return ""


def _skips(campaign: Campaign) -> str:
    examples = campaign.data["skip_examples"]
    return "\n".join(
        f"{count} skipped: {examples.get(reason, reason)}"
        for reason, count in campaign.data["skipped"].items()
    )
