"""PyTorch's modules and functions as programs, and programs as FX graphs for a pass.

This is imported only when PyTorch is wanted.
"""

import importlib
import shlex
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import torch

from misfold import _command
from misfold._command import Error


def worker_module(name: str) -> Any:
    """A module of the target `torch`. They import each other from one folder of the wheel."""
    with mock.patch.object(sys, "path", [str(Path(__file__).with_name("worker")), *sys.path]):
        return importlib.import_module(name)


_programs = worker_module("torch_programs")
_tracing = worker_module("torch_tracing")
_users = worker_module("torch_user_program")


class Recorded(NamedTuple):
    # The ATen ops that a program runs on its inputs, with their values.
    text: str
    # What the program has that those do not.
    left_out: list[str]


def user_program(function: Any, arguments: Any = None) -> Any:
    """Takes a module or function with its example arguments, or a .pt2 or .py to run."""
    call = None if arguments is None else _call(arguments)
    try:
        if isinstance(function, Path):
            return _users.UserProgram.of_file(str(function))
        if isinstance(function, torch.export.ExportedProgram):
            return _users.UserProgram.of_export(function, call)
    except _users.InvalidProgram as error:
        raise ValueError(
            f"{function if isinstance(function, Path) else 'graph'}: {error}"
        ) from None
    if call is None and isinstance(function, torch.fx.GraphModule):
        call = _example_call_of(function)
    if call is None:
        raise TypeError("a PyTorch module needs example inputs, as in check(module, [x, y])")
    return _users.UserProgram(function, call)


def recorded(function: Any, arguments: Any = None) -> Recorded:
    """For a target that gets only a graph. NotImplementedError says why there is none."""
    program = user_program(function, arguments)
    try:
        text = program.record()[0]
    except _users.InvalidProgram as error:
        raise Error(f"the program does not run: {error}") from None
    return Recorded(text, list(dict.fromkeys(program.circumstances() + program.unjudged)))


def program_text(function: Any, arguments: Any = None) -> str:
    """For a program that its graph must stand for in full."""
    try:
        text, left_out = recorded(function, arguments)
    except NotImplementedError as error:
        raise Error(f"the program cannot be judged: {error}") from None
    if left_out:
        raise Error(f"the program cannot be judged: its graph leaves out {'; '.join(left_out)}")
    return text


def changed_inductor_settings() -> list[str]:
    config = sys.modules.get("torch._inductor.config")
    if config is None:
        return []
    # Inductor sets its number of threads itself, and others to the values that they have.
    return sorted(
        name
        for name, value in config._get_dict(["compile_threads"], skip_default=True).items()
        if value != config._config[name].default
    )


def _call(arguments: Any) -> Any:
    if isinstance(arguments, dict):
        return _users.Call((), arguments)
    return _users.Call((arguments,) if isinstance(arguments, torch.Tensor) else arguments, {})


def _example_call_of(module: Any) -> Any:
    """With tensors like those that a graph was traced with. None if it does not say."""
    described = [
        node.meta.get("val", node.meta.get("example_value"))
        for node in module.graph.find_nodes(op="placeholder")
    ]
    if not all(isinstance(fake, torch.Tensor) for fake in described):
        return None

    def ones_like(fake: Any) -> Any:
        sizes, strides = (list(map(_programs.known, one)) for one in (fake.shape, fake.stride()))
        return torch.empty_strided(sizes, strides, dtype=fake.dtype).fill_(1)

    return _call(list(map(ones_like, described)))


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
    return _functional(_programs.Program(_printed_again(given)))[0]


def _printed_again(given: bytes) -> str:
    """A program is executed as Python, and a file may hold any code. misfold only parses it, and
    what it prints for a target holds nothing but calls of its ops.
    """
    with tempfile.TemporaryDirectory(prefix="misfold-") as folder:
        read, printed = Path(folder, "case.py"), Path(folder, "printed.py")
        read.write_bytes(given)
        copy = shlex.join(["sh", "-c", 'cp "$0" "$1" && cat "$0"', "{in}", str(printed)])
        _command.run("check", read, "--target=cmd", "--set=format=aten", f"--set=run={copy}")
        return printed.read_text(encoding="utf-8")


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
