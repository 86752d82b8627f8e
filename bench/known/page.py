"""Makes docs/findings.md from the reproducers and their recorded replays."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from known.record import WRONG_RESULTS
from known.reproducers import (
    PRODUCTS,
    Reproducer,
    all_tried,
    name_of,
    newest_releases,
    product_of,
    version_order,
)

WRONG = "Wrong results with default settings"
UNUSUAL = "Wrong results with an option, or in a pass alone"
CRASHES = "Crashes, errors and invalid graphs"
KERNELS = "Kernels and other projects' code"
FIXED = "Not on a newest release"
UNTRIED = "Not tried on a newest release"
GROUPS = (WRONG, UNUSUAL, CRASHES, KERNELS, FIXED, UNTRIED)
IMITATED = "in an imitated pipeline"
EXPOSURES = ("default", IMITATED, "option", "pass alone")

INTRODUCTION = """\
# Real defects

<!-- scripts/findings writes this page from the reproducers. Do not edit it. -->

**{wrong} distinct wrong results show on a newest release with default settings.** A wrong result
is a wrong value or shape that an optimizer gives without any error. Of these, {ordinary} show on
an [ordinary graph](triage.md#who-is-hurt), and {exported} have an export that was run on that
release and failed.

{totals}

Each defect counts once, in the first of these that holds:

1. **Not tried**: it was found on an older release, and no newest release has judged it.
2. **Not on newest**: no reproducer of it fails on a newest release. Mostly it has been fixed,
   though another graph may still show it.
3. **Kernels**: the fault is in a kernel, or in another project's code that the optimizer calls.
4. **Crashes**: it gives a crash, a hang, an error or an invalid graph, or a pass wrongly reports
   no change.
5. **Option or pass alone**: the result is wrong only with an option, or only in a pass that is
   run alone. The target `xla` only [imitates a pipeline](triage.md#who-is-hurt), so a wrong result
   of XLA counts here too, unless it shows on `jax`.
6. **Wrong results**: all others.

A newest release is the newest that `misfold setup` could install. For `tosa` that is the newest
LLVM that Debian or conda-forge packages. `mlir-opt` has no default pipeline, so there "default"
means the canonicalizer and TOSA's own passes, without options.

Three judgements are [model-labelled](reference.md#glossary): that a finding is a defect,
which findings share a cause, and whether a public report describes the same bug. The rest comes
from [recorded replays](reference.md#reproducers). "None found" means that no public report is
known; search the project's tracker before you file one. A *crop* is a pad with negative padding.
"""


@dataclass
class Sighting:
    """A reproducer that fails on one version."""

    reproducer: Reproducer
    label: str
    replay: dict[str, Any]

    @property
    def is_wrong_result(self) -> bool:
        return self.replay["kind"] in WRONG_RESULTS

    @property
    def shows(self) -> str:
        shows = "option" if "option" in self.reproducer.about else str(self.replay.get("shows", ""))
        return IMITATED if shows == "default" and name_of(self.label) == "xla" else shows

    def badness(self) -> tuple[bool, ...]:
        return (
            self.is_wrong_result,
            *(self.shows == exposure for exposure in EXPOSURES),
            self.replay.get("export") == "failed",
            not self.replay.get("degenerate"),
        )


class Defect:
    def __init__(self, reproducers: list[Reproducer], newest: set[str]) -> None:
        """The first reproducer is the one that describes it."""
        self.reproducers = reproducers
        self.about = reproducers[0].about
        self.product = reproducers[0].product
        self.sightings = [
            Sighting(reproducer, label, replay)
            for reproducer in reproducers
            for label, replay in reproducer.records.items()
            if replay["kind"] not in ("none", "skipped")
        ]
        self.is_tried_on_newest = any(
            label in newest and replay["kind"] != "skipped"
            for reproducer in reproducers
            for label, replay in reproducer.records.items()
        )
        on_newest = [sighting for sighting in self.sightings if sighting.label in newest]
        self.worst = max(on_newest, key=Sighting.badness, default=None)

    @property
    def cause(self) -> str:
        """Where the fault is, if not in the optimizer."""
        case = self.reproducers[0].case
        # The graphs of the stages before were right, and no pass makes a difference.
        is_kernel = case["stage"] == "execute" and not case["pass"] and "stages" in case
        cause = self.about.get("cause", "a kernel" if is_kernel else "the optimizer")
        return "" if cause == "the optimizer" else str(cause)

    @property
    def group(self) -> str:
        if self.worst is None:
            return FIXED if self.is_tried_on_newest else UNTRIED
        if self.cause:
            return KERNELS
        if not self.worst.is_wrong_result:
            return CRASHES
        return WRONG if self.worst.shows == "default" else UNUSUAL

    def row(self) -> list[str]:
        shown = self.worst.reproducer if self.worst else self.reproducers[0]
        notes = [_example(shown.case), f"The fault is in {self.cause}." if self.cause else ""]
        labels = sorted({sighting.label for sighting in self.sightings}, key=version_order)
        return [
            " ".join([self.about["defect"], *filter(None, notes)]),
            ", ".join([*(label.replace("@", " ") for label in labels), *self._marks()]),
            ", ".join(f"[{one.id}](../reproducers/{one.id})" for one in self.reproducers),
            _link(self.about.get("report", "")),
        ]

    def _marks(self) -> list[str]:
        if self.worst is None:
            return []
        marks = [] if self.worst.shows == "default" else [self.worst.shows or "not replayed"]
        marks += ["degenerate"] if self.worst.replay.get("degenerate") else []
        if self.group == WRONG and self.worst.replay.get("export") != "failed":
            marks.append("no export was seen to fail")
        return [f"*{mark}*" for mark in marks]


def _flat(values: Any) -> list[Any]:
    return [x for part in values for x in _flat(part)] if isinstance(values, list) else [values]


def _example(case: dict[str, Any]) -> str:
    """The first wrong element of the reproducer."""
    if case["kind"] != "wrong-value" or not case.get("wrong"):
        return ""
    output, offset = case["wrong"][0]
    expected, actual = (_flat(case[side][output])[offset] for side in ("expected", "actual"))
    return f"Its case gives {actual}, not {expected}."


def _link(report: str) -> str:
    if match := re.fullmatch(r"https://github\.com/([^/]+/[^/]+)/(?:issues|pull)/(\d+)", report):
        return f"[{match[1]}#{match[2]}]({report})"
    return f"<{report}>" if report else "none found"


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(" ".join(str(c).split()).replace("|", "\\|") for c in cells) + " |"

    return "\n".join([line(head), "|---" * len(head) + "|", *map(line, rows)])


def _counts(defects: list[Defect]) -> list[int]:
    """The wrong results, those of them that are ordinary and exported, and the other groups."""
    wrong = [d.worst.replay for d in defects if d.group == WRONG and d.worst]
    return [
        len(wrong),
        sum(not replay.get("degenerate") for replay in wrong),
        sum(replay.get("export") == "failed" for replay in wrong),
        *(sum(defect.group == group for defect in defects) for group in GROUPS[1:]),
        len(defects),
    ]


def _sections(product: str, defects: list[Defect], tried: list[str]) -> Iterable[str]:
    yield f"## {product}"
    yield "Tried on " + ", ".join(f"`{label}`" for label in tried) + "."
    for group in GROUPS:
        members = [defect for defect in defects if defect.group == group]
        if members:
            yield f"### {group}: {len(members)}"
            head = ["What goes wrong", "Shows on", "Reproducer", "Public report"]
            yield _table(head, (defect.row() for defect in members))


def _by_product(reproducers: list[Reproducer]) -> dict[str, list[Defect]]:
    newest = set(newest_releases(reproducers))
    defects = [
        Defect([one, *(r for r in reproducers if r.about.get("same_as") == one.id)], newest)
        for one in reproducers
        if "same_as" not in one.about
    ]
    return {
        product: own
        for product in dict.fromkeys([*PRODUCTS.values(), *(one.product for one in defects)])
        if (own := [defect for defect in defects if defect.product == product])
    }


def readme_text(readme: str, reproducers: list[Reproducer]) -> str:
    """Gives the README the page's headline."""
    counts = {product: _counts(own) for product, own in _by_product(reproducers).items()}
    wrong = {product: own[0] for product, own in counts.items() if own[0]}
    shares = ", ".join(f"{wrong[p]} in {p}" for p in sorted(wrong, key=lambda p: -wrong[p]))
    total = sum(own[-1] for own in counts.values())
    paragraph = textwrap.fill(
        f"[{sum(wrong.values())} distinct wrong results](docs/findings.md) show on newest releases "
        f"with default settings: {shares}. With crashes, faults of kernels and all others, the "
        f"list has {total} defects. What counts as one defect is model-labelled.",
        width=110,
        break_on_hyphens=False,
    )
    return re.sub(
        r"(<!-- scripts/findings .*?-->\n).*?(<!-- End)",
        lambda old: f"{old[1]}{paragraph}\n{old[2]}",
        readme,
        flags=re.S,
    )


def page_text(reproducers: list[Reproducer]) -> str:
    tried, newest = all_tried(reproducers), newest_releases(reproducers)
    by_product = _by_product(reproducers)
    rows = [
        [
            product,
            ", ".join(n.replace("@", " ") for n in newest if product_of(n) == product),
            *_counts(own),
        ]
        for product, own in by_product.items()
    ]
    total = _counts([defect for own in by_product.values() for defect in own])
    head = [
        "Product",
        "Newest release",
        "**Wrong results**",
        "of them ordinary",
        "of them exported",
    ]
    head += ["Option or pass alone", "Crashes", "Kernels", "Not on newest", "Not tried", "All"]
    totals = _table(head, [*rows, ["All", "", f"**{total[0]}**", *total[1:]]])
    parts = [
        INTRODUCTION.format(wrong=total[0], ordinary=total[1], exported=total[2], totals=totals)
    ]
    for product, own in by_product.items():
        labels = [label for label in tried if product_of(label) == product]
        parts += _sections(product, own, labels)
    return "\n\n".join(part.rstrip() for part in parts) + "\n"
