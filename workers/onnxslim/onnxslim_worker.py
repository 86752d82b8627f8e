"""The worker of the target `onnxslim`."""

import importlib
from types import SimpleNamespace
from typing import Any

from driver import STEPS, optimize
from misfold_worker import fired, rule_fields
from onnx_tool import serve_tool
from onnxruntime_kernels import kernel_allowances
from onnxslim.core.pattern.registry import get_fusion_patterns
from onnxslim.third_party.onnx_graphsurgeon import Graph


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


def watch_rules() -> list[str]:
    """Returns the names that it may report from now on."""
    patterns = get_fusion_patterns()
    for name, matchers in patterns.items():
        for matcher in matchers if isinstance(matchers, list) else [matchers]:
            _watch_matcher(matcher, name)

    # These steps log each change, and nothing else.
    steps = ["dead_node_elimination", "subexpression_elimination", "weight_tying"]
    for step in steps:
        module: Any = importlib.import_module(f"onnxslim.core.optimization.{step}")
        module.logger = SimpleNamespace(debug=lambda *_, step=step: fired(step))

    fold = Graph.fold_constants

    def live_nodes(graph: Any) -> int:
        return sum(bool(node.outputs) for node in graph.nodes if node.op != "Constant")

    def watched_fold(graph: Any, *arguments: Any, **keywords: Any) -> Any:
        before = live_nodes(graph)
        result = fold(graph, *arguments, **keywords)
        if live_nodes(graph) < before:
            fired("constant_folding")
        return result

    Graph.fold_constants = watched_fold
    return ["constant_folding", *patterns, *steps]


if __name__ == "__main__":
    LATER_STEPS = [step for step in STEPS[1:] if step != "graph_fusion"]
    # It folds constants with ONNX Runtime.
    GREETING = [*kernel_allowances("optimize"), *rule_fields(watch_rules())]
    serve_tool("onnxslim", optimize, [STEPS[0], *get_fusion_patterns(), *LATER_STEPS], GREETING)
