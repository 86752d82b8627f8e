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
from typing import Any, NamedTuple, TypeAlias, cast

from misfold import _command, _dialects, _files
from misfold._command import FAILED, PASSED, Error, Flag, Output, StrPath, flag_words
from misfold._dialects import Dialect
from misfold._files import Graph, Inputs
from misfold._host import Host, Rewrite
from misfold._results import Campaign, Finding, Tracebacks, Verdict, read_finding
from misfold._torch_host import TorchHost, is_this_pytorch

# A target's NAME[@VERSION], a rewrite, or None for the command's default.
Target: TypeAlias = str | Rewrite | None

_MEMORY_MB = 4096


def check(
    graph: Graph,
    inputs: "Inputs | None" = None,
    *,
    target: Target = None,
    dialect: str | None = None,
    **flags: Flag,
) -> Verdict:
    """Judges what the target does to one graph.

    `graph` may be a JAX function, or a module or function of PyTorch. Then `inputs` are its example
    arguments, and the default target is the JAX or PyTorch of this Python. A rewrite gets the graph
    in `dialect`, by default its own.
    """
    with _scratch() as folder:
        try:
            subject = _subject(graph, inputs, target, flags, folder)
            output, tracebacks = subject.run("check", "--json", dialect)
        except NotImplementedError as error:
            return _skipped({}, f"the program has no graph: {error}")
    _command.warn(output)
    verdict = _verdict(output, tracebacks)
    return _skipped(verdict.data, subject.gap) if verdict.ok and subject.gap else verdict


def diff(before: Graph, after: Graph, inputs: "Inputs | None" = None, **flags: Flag) -> Verdict:
    """Judges whether `after` computes what `before` does. They may be in different formats.

    `before` may be a pair of a PyTorch module or a JAX function and its example arguments.
    `after` may be such a pair of JAX too.
    """
    graph, arguments = before if isinstance(before, tuple) else (before, None)
    with _scratch() as folder:
        host = None
        if _files.is_torch_call(graph, arguments) and (arguments is not None or _is_export(graph)):
            host = TorchHost(folder, _memory_mb(flags))
            graph = host.file_for(graph, arguments)
        elif arguments is not None:
            graph, examples = _files.lower_jax(graph, arguments)
            inputs = examples if inputs is None else inputs
        if isinstance(after, tuple) and callable(after[0]):
            after = _files.lower_jax(*after)[0]
        output = (host or _command).run(
            "diff",
            _files.graph_file(graph, folder / "before"),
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
    dialect: str | None = None,
    out: StrPath | None = None,
    **flags: Flag,
) -> list[Finding]:
    """Minimizes a graph that the target gets wrong. One graph can show several defects.

    The list is empty if the graph passes. If it cannot be judged or reduced, this raises `Error`.
    """
    with _scratch() as folder:
        results = Path(folder / "out" if out is None else out).absolute()
        try:
            subject = _subject(graph, inputs, target, flags, folder)
            output, tracebacks = subject.run("reduce", f"--out={results}", dialect)
        except NotImplementedError as error:
            raise Error(f"the program has no graph: {error}") from None
        marker = "    saved   "
        saved = [line for line in output.text.splitlines() if line.startswith(marker)]
        if output.status != PASSED and not (output.status == FAILED and saved):
            raise Error(f"{output.text}{output.notices}")
        if subject.gap and not saved:
            raise Error(subject.gap)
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


class _Subject(NamedTuple):
    path: Path
    target: Target | TorchHost
    flags: dict[str, Flag]
    # What the file leaves out of the caller's program, so that a pass on it is no pass.
    gap: str = ""
    is_recorded: bool = False

    def run(self, command: str, flag: str, dialect: str | None) -> tuple[Output, Tracebacks]:
        line: list[StrPath] = [command, self.path, flag]
        if isinstance(self.target, TorchHost):
            return self.target.run(*line, *flag_words(self.flags)), _no_traceback
        try:
            return _run(self.target, lambda: dialect_for([self.path], dialect), line, self.flags)
        except Error:
            if self.is_recorded:
                _require_readable(self.path)
            raise


def _is_export(graph: Graph) -> bool:
    return isinstance(graph, sys.modules["torch"].export.ExportedProgram)


def _require_readable(recorded: Path) -> None:
    """A program that ran is valid, so if the command cannot read its ops, it lacks one."""
    try:
        _command.run("eval", recorded)
    except Error as error:
        first_line = str(error).removeprefix(str(recorded)).partition("\n")[0]
        raise NotImplementedError(first_line.partition(" ")[2]) from None


def _subject(
    graph: Graph, inputs: Any, target: Target, flags: dict[str, Flag], folder: Path
) -> _Subject:
    """The graph's file, the target for it, and the flags with its inputs."""
    is_torch_call = _files.is_torch_call(graph, inputs)
    if target is None and is_torch_call:
        target = "torch"
    elif callable(graph) and not is_torch_call:
        graph, inputs = _files.lower_jax(graph, inputs)
        if target is None:
            target, flags = "jax", {**flags, "set": {"python": sys.executable, **_settings(flags)}}
    arguments, inputs = (inputs, None) if is_torch_call else (None, inputs)
    flags = {**flags, "inputs": _files.inputs_file(inputs, folder)}

    if is_this_pytorch(target, _settings(flags)):
        host = TorchHost(folder, _memory_mb(flags), str(target).partition("@")[0])
        flags["set"] = {key: value for key, value in _settings(flags).items() if key != "python"}
        if is_torch_call:
            return _Subject(host.file_for(graph, arguments), host, flags)
        return _Subject(_files.graph_file(graph, folder / "graph"), host, flags)

    left_out: list[str] = []
    if not is_torch_call:
        graph = _files.graph_file(graph, folder / "graph")
    is_recorded = is_torch_call or (callable(target) and _files.has_to_run(cast("Path", graph)))
    if is_recorded:
        graph, left_out = _dialects.torch_support().recorded(graph, arguments)
    if isinstance(target, str) and target.partition("@")[0] == "torch" and "torch" in sys.modules:
        changed = _dialects.torch_support().changed_inductor_settings()
        left_out += [f"the setting torch._inductor.config.{name}" for name in changed]
    if is_recorded and isinstance(target, str) and target.partition("@")[0] == "torch-onnx":
        left_out.append("its own calls, of which the exporter translates some whole")
    path = _files.graph_file(graph, folder / "graph")
    if target is None and not path.is_dir() and not path.with_suffix(".json").exists():
        # The command's default is its sample compiler, which would be a pass for nothing.
        raise TypeError('give target=: a rewrite, or a name such as "onnxruntime"')
    gap = f"this target does not get a part of the program: {'; '.join(left_out)}"
    return _Subject(path, target, flags, gap if left_out else "", is_recorded)


def _memory_mb(flags: Mapping[str, Flag]) -> int:
    # The command refuses a value that is no number.
    memory = str(_settings(flags).get("memory_mb", ""))
    return int(memory) if memory.isdigit() else _MEMORY_MB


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
    host = Host(target, dialect(), rules, _memory_mb(flags))
    return host.run(*words, *flag_words(flags)), host.traceback_of


def _skipped(data: Mapping[str, Any], reason: str) -> Verdict:
    return Verdict(
        {**data, "kind": "skipped", "skipped": reason, "proof": "unknown"},
        f"skipped  {reason}\n",
        "",
        False,
    )


def _verdict(output: Output, tracebacks: Tracebacks) -> Verdict:
    if not output.text:
        raise Error(output.notices)
    data = json.loads(output.text)
    traceback = tracebacks(data["kind"], data.get("message", ""))
    return Verdict(data, data["report"], traceback, ok=output.status == PASSED)
