"""PyTorch's modules and functions as programs, and programs as FX graphs for a pass.

This is imported only when PyTorch is wanted.
"""

import importlib
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

# The worker of the target `torch` has these two as well, and the wheel installs them here.
_programs = importlib.import_module("misfold._torch_programs")
_tracing = importlib.import_module("misfold._torch_tracing")


def program_text(function: Any, arguments: Any = None) -> str:
    """The ATen ops that the function runs on these example arguments, with their values."""
    if isinstance(function, torch.export.ExportedProgram):
        args, kwargs = function.example_inputs or (None, {})
        return _traced(function.module(), (args, kwargs) if arguments is None else _call(arguments))
    if arguments is None and isinstance(function, torch.fx.GraphModule):
        arguments = _examples_of(function)
    return _traced(function, _call(arguments))


def file_text(path: Path) -> str:
    """Runs a .pt2, or a .py with f and INPUTS."""
    if path.suffix.lower() == ".pt2":
        return program_text(torch.export.load(path))
    scope = runpy.run_path(str(path))
    if "f" not in scope or "INPUTS" not in scope:
        raise ValueError(f"{path}: a program must define the function f and the list INPUTS")
    return program_text(scope["f"], scope["INPUTS"])


def _call(arguments: Any) -> tuple[Any, Any]:
    if isinstance(arguments, dict):
        return (), arguments
    return (arguments,) if isinstance(arguments, torch.Tensor) else arguments, {}


def _examples_of(module: Any) -> list[Any] | None:
    """Tensors like those that a graph was traced with, if it says."""
    described = [
        node.meta.get("val", node.meta.get("example_value"))
        for node in module.graph.find_nodes(op="placeholder")
    ]
    if not all(isinstance(fake, torch.Tensor) for fake in described):
        return None
    return [torch.ones(list(map(_programs.known, x.shape)), dtype=x.dtype) for x in described]


def _traced(function: Callable[..., Any], arguments: tuple[Any, Any]) -> str:
    if arguments[0] is None:
        raise TypeError("a PyTorch module needs example inputs, as in check(module, [x, y])")
    call, inputs = _programs.on_tensors(function, arguments)
    module = _tracing.record(lambda *xs: call(lambda f: f, *xs), [x.clone() for x in inputs])
    return str(_programs.whole_text(module, inputs))


def open_graph(given: bytes) -> tuple[Any, Callable[[Any], bytes]]:
    """The program as a functional graph of ATen ops, and how to write what a pass made of it."""
    # The threads of the parent are not in this fork.
    torch.set_num_threads(1)
    program = _programs.Program(given.decode())
    module, inputs = _functional(program)
    before = _text_of_run(module, inputs)

    def close(result: Any) -> bytes:
        # A pass often leaves this to its caller.
        result.recompile()
        after = _text_of_run(result, inputs)
        return given if after == before else after.encode()

    return module, close


def load_graph(given: bytes) -> Any:
    return _functional(_programs.Program(given.decode()))[0]


def _text_of_run(module: Any, inputs: list[Any]) -> str:
    """Running it turns whatever calls a pass has added into ATen ops."""
    return str(_programs.text_of(_tracing.record(module, [x.clone() for x in inputs])))


def _functional(program: Any) -> tuple[Any, list[Any]]:
    for inputs in (program.counting_inputs(), program.filled_inputs(1), program.filled_inputs(0)):
        try:
            expected = _observed(program.function, inputs)
        except Exception as error:
            refusal = error
            continue
        functional = torch.func.functionalize(program.function)
        traced = _tracing.record(functional, [x.clone() for x in inputs])
        module = torch.fx.GraphModule(traced, traced.graph)
        # A fault of PyTorch's tracing must not be blamed on the pass.
        torch.testing.assert_close(
            _observed(module, inputs),
            expected,
            equal_nan=True,
            msg="functionalization changes its result",
        )
        return module, inputs
    raise refusal


def _observed(function: Callable[..., Any], inputs: list[Any]) -> list[Any]:
    copies = [x.clone() for x in inputs]
    with torch.no_grad():
        return [*_programs.leaves(function(*copies)), *copies]
