"""The command's JSON (docs/reference.md) as typed results."""

import html
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from misfold import _command, _files
from misfold._dialects import Dialect

if TYPE_CHECKING:
    from numpy.typing import NDArray

# From a failure's kind and message to its traceback.
Tracebacks = Callable[[str, str], str]


def _array(values: Any, shape: str) -> "NDArray[Any]":
    import numpy as np

    name, _, dims = shape.rstrip("]").partition("[")
    # NumPy has no bfloat16 and no 4-bit integers, so those are widened.
    dtype = {"pred": "bool", "bf16": "float32"}.get(name) or (
        {"s": "int", "u": "uint", "f": "float"}[name[0]] + str(max(int(name[1:]), 8))
    )
    # As objects, the strings "nan" and "inf" do not turn the other numbers into text.
    array = np.array(values, dtype=object).astype(dtype)
    return array.reshape([int(size) for size in dims.split(",") if size])


@dataclass(frozen=True, repr=False)
class _Case:
    """What a verdict and a finding share."""

    #: Every field of the JSON, as docs/reference.md describes them.
    data: dict[str, Any]
    #: The text that the command prints.
    report: str
    #: For an exception, crash or hang in a Python rewrite: what it printed, and where it was.
    traceback: str

    @property
    def kind(self) -> str:
        """Such as "none", "wrong-value", "crash" or "skipped" (docs/verdicts.md)."""
        return str(self.data["kind"])

    @property
    def message(self) -> str:
        """The target's error, or the reason for a skip."""
        return str(self.data.get("message") or self.data.get("skipped", ""))

    @property
    def dims(self) -> dict[str, int]:
        return dict(self.data.get("dims", {}))

    @property
    def inputs(self) -> "list[NDArray[Any]]":
        return self._arrays("inputs", "input_shapes")

    @property
    def expected(self) -> "list[NDArray[Any]]":
        return self._arrays("expected", "expected_shapes")

    @property
    def actual(self) -> "list[NDArray[Any]]":
        """Empty if the target gave no result."""
        has_own_shapes = "actual_shapes" in self.data
        return self._arrays("actual", "actual_shapes" if has_own_shapes else "expected_shapes")

    def _arrays(self, values: str, shapes: str) -> "list[NDArray[Any]]":
        return list(map(_array, self.data.get(values, []), self.data.get(shapes, [])))

    def __repr__(self) -> str:
        return f"{self.report.rstrip()}\n\n{self.traceback}".rstrip()


@dataclass(frozen=True, repr=False)
class Verdict(_Case):
    """The result of `check` or `diff`. It is true if the graph was judged, and passed."""

    ok: bool

    @property
    def proof(self) -> str:
        """One of "proved", "refuted" and "unknown" (docs/proofs.md)."""
        return str(self.data.get("proof", "unknown"))

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True, repr=False)
class Finding(_Case):
    """A reduced failure. In a notebook it shows its graphs."""

    #: The reduced graph as text, which `check` takes as it is.
    text: str
    #: The page of `misfold triage --html`.
    html: str
    #: Its folder, if `out` was given.
    folder: Path | None
    _dialect: Dialect
    _graph: bytes
    _optimized: bytes | None

    @property
    def id(self) -> str:
        return str(self.data["id"])

    @property
    def graph(self) -> Any:
        """The reduced graph, as a rewrite takes it."""
        self._dialect.import_module()
        return self._dialect.load(self._graph)

    @property
    def optimized(self) -> Any:
        """What the faulty pass made of it, or None."""
        self._dialect.import_module()
        return None if self._optimized is None else self._dialect.load(self._optimized)

    def _repr_html_(self) -> str:
        # In a frame, the page's styles and ids do not touch the notebook's.
        frame = (
            f'<iframe sandbox srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 720px; border: 0; background: white"></iframe>'
        )
        return frame + (f"<pre>{html.escape(self.traceback)}</pre>" if self.traceback else "")


def read_finding(folder: Path, tracebacks: Tracebacks, is_kept: bool) -> Finding:
    # triage also says what is wrong with a damaged folder. It prints a table before the report.
    report = _command.run("triage", folder).text.partition("\n\n")[2]
    data = json.loads((folder / "case.json").read_bytes())
    dialect = _files.dialect_of_file(folder)
    graph = (folder / f"case{dialect.extensions[0]}").read_bytes()
    optimized = _files.case_file(folder, "optimized")
    if dialect.text_export:
        flags = (f"--format={dialect.text_export}", "--with-weights")
        exported = _command.run("export", folder, *flags).text
        # The comment at its top repeats the report.
        text = re.sub(r"\A(#.*\n)+", "", exported)
    else:
        text = graph.decode()
    return Finding(
        data=data,
        report=report,
        traceback=tracebacks(data["kind"], data.get("message", "")),
        text=text,
        html=_command.run("triage", folder, "--html=-").text,
        folder=folder if is_kept else None,
        _dialect=dialect,
        _graph=graph,
        _optimized=optimized.read_bytes() if optimized else None,
    )


@dataclass(frozen=True, repr=False)
class Campaign:
    """The result of `fuzz`. It is true if it judged its graphs, and found nothing new."""

    ok: bool
    #: Those that are not in the baseline.
    findings: list[Finding]
    #: Every field of summary.json, as docs/reference.md describes them.
    data: dict[str, Any]
    #: The text that the command prints.
    report: str

    @property
    def seed(self) -> int:
        return int(self.data["seed"])

    @property
    def graphs(self) -> int:
        return int(self.data["graphs"])

    @property
    def checked(self) -> int:
        """How many graphs were judged. The others were skipped."""
        return int(self.data["checked"])

    @property
    def changed(self) -> int:
        """How many graphs the target changed, at the stage that changed the most."""
        return int(max(self.data["changed"].values(), default=0))

    @property
    def fired(self) -> dict[str, int]:
        """For each rule that the target names, the number of graphs on which it fired."""
        reach = self.data["reach"]
        return {**dict.fromkeys(reach["never"], 0), **reach["fired"]}

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return self.report.rstrip()
