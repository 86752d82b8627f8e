"""Tells which rules and passes of onnxoptimizer, onnxslim and onnxscript changed a model."""

import importlib
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from misfold_worker import fired


def passes_that_change(
    optimize: Callable[[bytes, list[str]], bytes], model: bytes, passes: list[str], result: bytes
) -> Iterator[str]:
    """For an optimizer that tells nothing: bisects the passes, which together give `result`."""

    def search(low: int, before: bytes, high: int, after: bytes) -> Iterator[str]:
        if before == after:
            return
        if high - low == 1:
            yield passes[low]
            return
        middle = (low + high) // 2
        between = optimize(model, passes[:middle])
        yield from search(low, before, middle, between)
        yield from search(middle, between, high, after)

    if passes:
        yield from search(0, optimize(model, []), len(passes), result)


def _watch(owner: Any, method: str, name: str) -> None:
    """Reports `name` whenever the method gives a result that is true."""
    original = getattr(owner, method)

    def watched(*arguments: Any, **keywords: Any) -> Any:
        result = original(*arguments, **keywords)
        if result:
            fired(name)
        return result

    setattr(owner, method, watched)


def _watch_matcher(matcher: Any, name: str) -> None:
    """An onnxslim matcher returns new nodes, or rewires those that it matched, or declines."""
    rewrite = matcher.rewrite

    def wiring() -> list[list[int]]:
        nodes = [value for value in vars(matcher).values() if hasattr(value, "op")]
        return [[id(end) for end in (*node.inputs, *node.outputs, *node.users)] for node in nodes]

    def watched(*arguments: Any, **keywords: Any) -> Any:
        before = wiring()
        result = rewrite(*arguments, **keywords)
        if result or wiring() != before:
            fired(name)
        return result

    matcher.rewrite = watched


def watch_onnxslim() -> list[str]:
    """Returns the names that it may report from now on."""
    patterns = importlib.import_module("onnxslim.core.pattern.registry").get_fusion_patterns()
    for name, matchers in patterns.items():
        for matcher in matchers if isinstance(matchers, list) else [matchers]:
            _watch_matcher(matcher, name)

    # These steps log each change, and nothing else.
    steps = ["dead_node_elimination", "subexpression_elimination", "weight_tying"]
    for step in steps:
        module: Any = importlib.import_module(f"onnxslim.core.optimization.{step}")
        module.logger = SimpleNamespace(debug=lambda *_, step=step: fired(step))

    graph_type = importlib.import_module("onnxslim.third_party.onnx_graphsurgeon").Graph
    fold = graph_type.fold_constants

    def live_nodes(graph: Any) -> int:
        return sum(bool(node.outputs) for node in graph.nodes if node.op != "Constant")

    def watched_fold(graph: Any, *arguments: Any, **keywords: Any) -> Any:
        before = live_nodes(graph)
        result = fold(graph, *arguments, **keywords)
        if live_nodes(graph) < before:
            fired("constant_folding")
        return result

    graph_type.fold_constants = watched_fold
    return ["constant_folding", *patterns, *steps]


def watch_onnxscript(rules: list[Any], private_names: list[str]) -> list[str]:
    """Returns the public name of each rule. It reports those, and "constant_folding"."""
    try:
        exported = vars(importlib.import_module("onnxscript.rewriter.rules.common"))
    except ImportError:  # Early releases export no rules.
        exported = {}
    # A rule shares its replacement with its copy for swapped operands.
    public_names = {
        id(rule._replacement_pattern): name
        for name, rule in exported.items()
        if hasattr(rule, "_replacement_pattern")
    }
    names = []
    for rule, private_name in zip(rules, private_names, strict=True):
        names.append(public_names.get(id(rule._replacement_pattern), private_name))
        _watch(rule._replacement_pattern, "get_replacement", names[-1])

    folder = importlib.import_module("onnxscript.optimizer._constant_folding").FoldConstantsPass
    replace = folder.replace_node

    def watched_replace(*arguments: Any, **keywords: Any) -> Any:
        fired("constant_folding")
        return replace(*arguments, **keywords)

    folder.replace_node = watched_replace
    return names
