"""check, diff, reduce and fuzz. Each runs the command of that name.

Any other keyword is a flag of that command: `strict=True` is `--strict`, `ops=["Add", "Mul"]` is
`--ops=Add,Mul`, and `set={"timeout": "5s"}` is `--set=timeout=5s`.
"""

import contextlib
import json
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from misfold import _command, _dialects, _files
from misfold._command import FAILED, PASSED, Error, Flag, Output, StrPath, flag_words
from misfold._dialects import Dialect
from misfold._files import Graph, Inputs
from misfold._host import Host, Rewrite
from misfold._results import Campaign, Finding, Tracebacks, Verdict, read_finding

# A target's NAME[@VERSION], a rewrite, or None for the command's default.
Target: TypeAlias = str | Rewrite | None

_MEMORY_MB = 4096


def check(
    graph: Graph, inputs: "Inputs | None" = None, *, target: Target = None, **flags: Flag
) -> Verdict:
    """Judges what the target does to one graph.

    `graph` may be a JAX function, or a module or function of PyTorch. Then `inputs` are its example
    arguments, and the default target is the JAX or PyTorch of this Python.
    """
    with _scratch() as folder:
        path, target, flags = _subject(graph, inputs, target, flags, folder)
        output, tracebacks = _run(
            target, lambda: _files.dialect_of_file(path), ["check", path, "--json"], flags
        )
    _command.warn(output)
    return _verdict(output, tracebacks)


def diff(before: Graph, after: Graph, inputs: "Inputs | None" = None, **flags: Flag) -> Verdict:
    """Judges whether `after` computes what `before` does."""
    with _scratch() as folder:
        output = _command.run(
            "diff",
            _files.graph_file(before, folder / "before"),
            _files.graph_file(after, folder / "after"),
            "--json",
            *flag_words({**flags, "inputs": _files.inputs_file(inputs, folder)}),
        )
    _command.warn(output)
    return _verdict(output, _no_traceback)


def reduce(
    graph: Graph,
    inputs: "Inputs | None" = None,
    *,
    target: Target = None,
    out: StrPath | None = None,
    **flags: Flag,
) -> list[Finding]:
    """Minimizes a graph that the target gets wrong. One graph can show several defects.

    The list is empty if the graph passes. If it cannot be judged, this raises `Error`.
    """
    with _scratch() as folder:
        path, target, flags = _subject(graph, inputs, target, flags, folder)
        flags["out"] = Path(folder / "out" if out is None else out).absolute()
        output, tracebacks = _run(
            target, lambda: _files.dialect_of_file(path), ["reduce", path], flags
        )
        if output.status not in (PASSED, FAILED):
            raise Error(f"{output.text}{output.notices}")
        marker = "    saved   "
        saved = [line for line in output.text.splitlines() if line.startswith(marker)]
        return [
            read_finding(Path(line.removeprefix(marker)), tracebacks, is_kept=out is not None)
            for line in saved
        ]


def fuzz(
    target: Target = None,
    *,
    like: Graph | Sequence[Graph] = (),
    runs: int | None = None,
    time: float | str | None = None,
    seed: int | None = None,
    dialect: str | None = None,
    rules: Sequence[str] = (),
    out: StrPath | None = None,
    **flags: Flag,
) -> Campaign:
    """Runs a campaign. `time` is in seconds, or text such as "10m".

    A rewrite gets graphs in the dialect of `like`, or else in `dialect`. `rules` are the names
    that it may pass to `fired`. Without `out`, no file is kept.
    """
    with _scratch() as folder:
        paths = like_files(like, folder)
        results = Path(folder / "out" if out is None else out).absolute()
        output, tracebacks = _run(
            target,
            lambda: dialect_for(paths, dialect),
            ["fuzz", *(f"--like={path}" for path in paths)],
            {**flags, "runs": runs, "time": time, "seed": seed, "out": results},
            rules,
        )
        if not (results / "summary.json").exists():
            raise Error(output.notices)
        data = json.loads((results / "summary.json").read_bytes())
        findings = [
            read_finding(results / "findings" / name, tracebacks, is_kept=out is not None)
            for name in data["findings"]
        ]
    _command.warn(output)
    report = output.text if out is not None else output.text.replace(f" in {results}/findings", "")
    return Campaign(output.status == PASSED, findings, data, report)


def like_files(like: Graph | Sequence[Graph], folder: Path) -> list[Path]:
    def is_call(graph: Any) -> bool:
        is_pair = isinstance(graph, tuple) and len(graph) == 2
        return is_pair and not callable(graph[1]) and _files.is_torch_call(*graph)

    def file_of(graph: Any, stem: Path) -> Path:
        if is_call(graph) or _files.is_torch_call(graph, None):
            graph = _dialects.torch_support().program_text(*graph if is_call(graph) else [graph])
        return _files.readable(_files.graph_file(graph, stem), stem)

    graphs: Any = like if isinstance(like, list | tuple | set | Iterator) else [like]
    return [
        file_of(graph, folder / f"like-{i}")
        for i, graph in enumerate([like] if is_call(like) else graphs)
    ]


def dialect_for(like: Sequence[Path], name: str | None) -> Dialect:
    """The dialect in which a rewrite gets its graphs."""
    if name is not None:
        return _dialects.named(name)
    dialects = {_files.dialect_of_file(path) for path in like}
    if not dialects:
        raise ValueError(
            'give like=[MODEL], or a dialect such as dialect="onnx", to say what the rewrite takes'
        )
    if len(dialects) > 1:
        names = " and ".join(sorted(dialect.name for dialect in dialects))
        raise ValueError(f"like has graphs of {names}, and a rewrite takes only one dialect")
    return dialects.pop()


@contextlib.contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="misfold-") as folder:
        try:
            yield Path(folder)
        except Error as error:
            # The folder means nothing to the caller, who gave objects.
            raise Error(str(error).replace(f"{folder}/", "")) from None


def _subject(
    graph: Graph, inputs: Any, target: Target, flags: dict[str, Flag], folder: Path
) -> tuple[Path, Target, dict[str, Flag]]:
    """The graph's file, the target for it, and the flags with its inputs."""
    own_target = None
    if _files.is_torch_call(graph, inputs):
        graph, inputs = _dialects.torch_support().program_text(graph, inputs), None
        own_target = "torch"
    elif callable(graph) and not any(dialect.owns(graph) for dialect in _dialects.DIALECTS):
        graph, inputs = _files.lower_jax(graph, inputs)
        own_target = "jax"
    if target is None and own_target is not None:
        target = own_target
        flags = {**flags, "set": {"python": sys.executable, **_settings(flags)}}
    path = _files.graph_file(graph, folder / "graph")
    if callable(target):
        path = _files.readable(path, folder / "graph")
    if target is None and not path.is_dir() and not path.with_suffix(".json").exists():
        # The command's default is its sample compiler, which would be a pass for nothing.
        raise TypeError('give target=: a rewrite, or a name such as "onnxruntime"')
    return path, target, {**flags, "inputs": _files.inputs_file(inputs, folder)}


def _settings(flags: Mapping[str, Flag]) -> Mapping[str, object]:
    settings = flags.get("set") or {}
    if not isinstance(settings, Mapping):
        raise TypeError('set takes a dict, such as {"timeout": "5s"}')
    return settings


def _no_traceback(kind: str, message: str) -> str:
    return ""


def _run(
    target: Target,
    dialect: Callable[[], Dialect],
    words: Sequence[StrPath],
    flags: Mapping[str, Flag],
    rules: Sequence[str] = (),
) -> tuple[Output, Tracebacks]:
    if target is None or isinstance(target, str):
        return _command.run(*words, *flag_words({**flags, "target": target})), _no_traceback
    if not callable(target):
        raise TypeError(f"a target is a name or a callable, and not {type(target).__name__}")
    # The command refuses a value that is no number.
    memory = str(_settings(flags).get("memory_mb", ""))
    host = Host(target, dialect(), rules, int(memory) if memory.isdigit() else _MEMORY_MB)
    return host.run(*words, *flag_words(flags)), host.traceback_of


def _verdict(output: Output, tracebacks: Tracebacks) -> Verdict:
    if not output.text:
        raise Error(output.notices)
    data = json.loads(output.text)
    traceback = tracebacks(data["kind"], data.get("message", ""))
    return Verdict(data, data["report"], traceback, ok=output.status == PASSED)
