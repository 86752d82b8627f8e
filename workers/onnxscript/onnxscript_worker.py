"""The worker of the target `onnxscript`. It switches rules off by patching the optimizer."""

import importlib
from collections.abc import Collection
from typing import Any
from unittest import mock

import onnx
from driver import optimize
from misfold_worker import fired, rule_fields
from onnx_tool import serve_tool
from onnxscript import rewriter
from onnxscript.optimizer import _constant_folding as folding

FOLDING = "constant_folding"
# The list of rules may not be empty.
NEVER = rewriter.RewriteRule(lambda op, x: op.Neg(x), lambda op, x: x, lambda *_, **__: False)


def watch(owner: object, method: str, name: str, always: bool = False) -> None:
    """Reports `name` whenever the method gives a result that is true, or `always`."""
    original = getattr(owner, method)

    def watched(*arguments: Any, **keywords: Any) -> Any:
        result = original(*arguments, **keywords)
        if result or always:
            fired(name)
        return result

    setattr(owner, method, watched)


def skip_other_ops(rule: Any) -> None:
    """Each rule is tried on each node, and a third of the time goes into saying why it is wrong."""
    identifier = rule._target_pattern.output_nodes[0].op_identifier()
    try_rewrite = rule.try_rewrite

    def tried(model: object, graph: object, node: Any, **keywords: Any) -> Any:
        return try_rewrite(model, graph, node, **keywords) if node.op_type == op else None

    if identifier is not None:
        op, rule.try_rewrite = identifier[1], tried


def code_name(rule: rewriter.RewriteRule) -> str:
    """Several rules may share one class or function."""
    return rule.name or str(rule._replacement_pattern._function.__name__)


def public_name(rule: rewriter.RewriteRule) -> str:
    try:
        exported = vars(importlib.import_module("onnxscript.rewriter.rules.common"))
    except ImportError:  # Early releases export no rules.
        exported = {}
    # A rule shares its replacement with its copy for swapped operands.
    names = {id(getattr(each, "_replacement_pattern", None)): n for n, each in exported.items()}
    return names.get(id(rule._replacement_pattern), code_name(rule))


RULES = [(public_name(rule), rule) for rule in rewriter._DEFAULT_REWRITE_RULES]


def optimize_without(model: onnx.ModelProto, disabled: Collection[str]) -> onnx.ModelProto:
    enabled = tuple(rule for name, rule in RULES if name not in disabled)
    rewriter._DEFAULT_REWRITE_RULES = enabled or (NEVER,)
    if FOLDING not in disabled:
        return optimize(model, disabled)
    # Early releases have no switch, and the folds of particular ops ignore the later one.
    with (
        mock.patch.object(folding.registry, "lookup_evaluators", return_value=[]),
        mock.patch.object(folding._reference_evaluator, "evaluate", return_value=None),
    ):
        return optimize(model, disabled)


def main() -> None:
    for name, rule in RULES:
        watch(rule._replacement_pattern, "get_replacement", name)
        skip_other_ops(rule)
    watch(folding.FoldConstantsPass, "replace_node", FOLDING, always=True)
    code_names = {name: code_name(rule) for name, rule in RULES}
    names = [FOLDING, *code_names]
    aliases = [("alias", f"{name}={code}") for name, code in code_names.items()]
    serve_tool("onnxscript", optimize_without, names, [*rule_fields(names), *aliases])


if __name__ == "__main__":
    main()
