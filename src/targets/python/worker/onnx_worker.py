"""The worker of the targets that rewrite an ONNX model.

Usage: onnx_worker.py onnxsim | onnxoptimizer | onnxslim | onnxscript
"""

import importlib
import importlib.metadata
import os
import sys
from collections.abc import Callable
from typing import Any
from unittest import mock

# Before numpy loads: its threads would not survive a fork.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import onnx
import onnx.parser
from misfold_worker import Reply, Request, fill_stray_memory, fired, rule_fields, serve_requests
from onnx_checker import TRIVIAL, complaint_about
from onnx_tool_rules import passes_that_change, watch_onnxscript, watch_onnxslim
from onnxruntime_kernels import kernel_allowances
from own_errors import optimizer_at_work, skipping_own_errors

# What can be switched off, in the order in which it runs; a function of a model and those that
# are; and the rules that this function reports when they fire.
Tool = tuple[list[str], Callable[[Any, list[str]], Any], list[str]]

ALIASES: dict[str, str] = {}


def onnxsim(module: Any) -> Tool:
    def optimize(model: Any, disabled: list[str]) -> Any:
        return module.simplify(
            model,
            skip_constant_folding="constant_folding" in disabled,
            skipped_optimizers=[name for name in disabled if name != "constant_folding"],
        )[0]

    # It registers its own passes when it first runs.
    module.simplify(onnx.parser.parse_model(TRIVIAL))
    # Each call would look again for schemas that the user registered, which is half of its time.
    module.onnx_simplifier.import_onnx_schemas = lambda: 0
    return ["constant_folding", *module.onnx_simplifier.C._list_optimizers()], optimize, []


def onnxoptimizer(module: Any) -> Tool:
    passes = module.get_fuse_and_elimination_passes()

    def optimize(model: Any, disabled: list[str]) -> Any:
        enabled = [name for name in passes if name not in disabled]
        serialized = model.SerializeToString()
        result = module.C.optimize(serialized, enabled)
        fired(*passes_that_change(module.C.optimize, serialized, enabled, result))
        return onnx.load_from_string(result)

    return passes, optimize, [name for name in passes if name != "nop"]


def onnxslim(module: Any) -> Tool:
    core = importlib.import_module("onnxslim.core")
    patterns = list(importlib.import_module("onnxslim.core.pattern.registry").get_fusion_patterns())
    steps = core.OptimizationSettings.keys()

    def optimize(model: Any, disabled: list[str]) -> Any:
        return module.slim(
            model,
            skip_optimizations=[name for name in disabled if name in steps],
            skip_fusion_patterns=[name for name in disabled if name in patterns],
        )

    switches = [steps[0], *patterns, *(step for step in steps[1:] if step != "graph_fusion")]
    return switches, optimize, watch_onnxslim()


def onnxscript(module: Any) -> Tool:
    optimizer = importlib.import_module("onnxscript.optimizer")
    folding: Any = importlib.import_module("onnxscript.optimizer._constant_folding")
    rewriter: Any = importlib.import_module("onnxscript.rewriter")
    rules = rewriter._DEFAULT_REWRITE_RULES
    code_names = [rule.name or rule._replacement_pattern._function.__name__ for rule in rules]
    names = watch_onnxscript(rules, code_names)
    # The list of rules may not be empty.
    never = rewriter.RewriteRule(lambda op, x: op.Neg(x), lambda op, x: x, lambda *_, **__: False)

    def optimize(model: Any, disabled: list[str]) -> Any:
        # optimize() has no parameter for its rules.
        rewriter._DEFAULT_REWRITE_RULES = [
            rule for rule, name in zip(rules, names, strict=True) if name not in disabled
        ] or [never]
        if "constant_folding" not in disabled:
            return optimizer.optimize(model)
        # Early releases have no switch, and the folds of particular ops ignore the later one.
        with (
            mock.patch.object(folding.registry, "lookup_evaluators", return_value=[]),
            mock.patch.object(folding._reference_evaluator, "evaluate", return_value=None),
        ):
            return optimizer.optimize(model)

    public = ["constant_folding", *dict.fromkeys(names)]
    # Several rules may share one class or function.
    ALIASES.update(zip(names, code_names, strict=True))
    return public, optimize, public


TOOLS = {tool.__name__: tool for tool in (onnxsim, onnxoptimizer, onnxslim, onnxscript)}


def main() -> None:
    fill_stray_memory()
    name = sys.argv[1]
    switches, optimize, rules = TOOLS[name](importlib.import_module(name))

    def handle(request: Request, reply: Reply) -> None:
        reply.add("stage", "optimize")
        # Each failure is confirmed with a trace, so only then must the model be valid.
        if request.trace and (complaint := complaint_about(request.model)):
            reply.add("skip", f"ONNX's checker rejects the model: {complaint}")
            return
        model = onnx.load_from_string(request.model)
        with optimizer_at_work():
            optimized = optimize(model, request.listed("disable")).SerializeToString()
        reply.add("onnx", optimized)
        if complaint := complaint_about(optimized):
            reply.add("invalid-output", complaint)

    greeting = {
        "version": importlib.metadata.version(name),
        "verifies": "",
        "reads": "onnx",
        "batch": "16",
        "list": "|".join(["disable=", *switches]),
        "blame": "disable",
    }
    if name == "onnxsim":
        greeting["allow"] = "constant-defaults|optimize|onnxsim --help, on --mutable-initializer"
    trivial = Request(model=onnx.parser.parse_model(TRIVIAL).SerializeToString())
    guarded = skipping_own_errors(handle, trivial)
    # These two fold constants with ONNX Runtime.
    allowances = kernel_allowances("optimize") if name in ("onnxsim", "onnxslim") else []
    fields = [*greeting.items(), *allowances, *rule_fields(rules)]
    fields += [("alias", f"{rule}={code}") for rule, code in ALIASES.items()]
    serve_requests(lambda: guarded, fields, fork=True)


if __name__ == "__main__":
    main()
