"""misfold's programs as Python functions and FX graphs, and FX graphs as programs.

The text comes from misfold's writer, so it holds only calls of the ops that misfold knows.
"""

import ast
import base64
import functools
import math
import operator
import os
import types
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import torch
from torch import fx

DTYPES = {
    "pred": torch.bool,
    "bf16": torch.bfloat16,
    **{f"s{bits}": getattr(torch, f"int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(torch, f"uint{bits}") for bits in (8, 16, 32, 64)},
    **{f"f{bits}": getattr(torch, f"float{bits}") for bits in (16, 32, 64)},
}
TYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}
# They say where and how a tensor is stored, and not what it holds.
IDLE_ARGUMENTS = {
    "layout",
    "device",
    "pin_memory",
    "memory_format",
    "requires_grad",
    "non_blocking",
}
OPERATORS = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow,
    ast.MatMult: operator.matmul, ast.BitAnd: operator.and_, ast.BitOr: operator.or_,
    ast.BitXor: operator.xor, ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt,
    ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
# The lowering patterns that stand for their argument `input_`.
FORWARDERS = ("splitwithsizes_cat_replace", "cat_splitwithsizes_replace")


def parse_shape(text: str) -> tuple[torch.dtype, list[int], list[int]]:
    """The dtype, sizes and named axes of a shape such as `f32[n=2,3]`."""
    name, _, rest = text.rstrip("]").partition("[")
    dims = rest.split(",") if rest else []
    named = [axis for axis, dim in enumerate(dims) if "=" in dim]
    return DTYPES[name], [int(dim.rpartition("=")[2]) for dim in dims], named


def shape_text(tensor: torch.Tensor) -> str:
    if tensor.dtype not in TYPE_NAMES:
        raise NotImplementedError(f"misfold has no {tensor.dtype}")
    return f"{TYPE_NAMES[tensor.dtype]}[{','.join(str(known(size)) for size in tensor.shape)}]"


def decode(shape: str, data: bytes) -> torch.Tensor:
    dtype, sizes, _ = parse_shape(shape)
    if not data:
        return torch.empty(sizes, dtype=dtype)
    return torch.frombuffer(bytearray(data), dtype=dtype).view(sizes).clone()


def encode(tensor: torch.Tensor) -> bytes:
    flat = tensor.detach().clone(memory_format=torch.contiguous_format).view(-1).cpu()
    return bytes(flat.view(torch.uint8).numpy().tobytes()) if flat.numel() else b""


def known(value: Any) -> Any:
    """A symbolic number at the sizes that the graph was traced with."""
    if not isinstance(value, torch.SymInt | torch.SymFloat | torch.SymBool):
        return value
    if value.node.hint is None:
        raise NotImplementedError("a size depends on the data")
    return value.node.hint


def _from_bytes(shape: str, data: str, key: str) -> Any:
    weight: Any = decode(shape, base64.b64decode(data))
    weight.misfold_key = key
    return weight


def leaves(result: Any) -> list[Any]:
    return [leaf for leaf in torch.utils._pytree.tree_leaves(result) if leaf is not None]


class Program:
    def __init__(self, text: str) -> None:
        self._tree = ast.parse(text)
        self._scope: dict[str, Any] = {"from_bytes": _from_bytes}
        exec(compile(self._tree, "<misfold>", "exec"), self._scope)
        # What is compiled, what makes its arguments out of the inputs, and both together.
        self.f: Callable[..., Any] = self._scope["f"]
        self.arguments: Callable[..., Any] = self._scope.get("arguments", lambda *inputs: inputs)
        self.function: Callable[..., Any] = lambda *inputs: self.f(*self.arguments(*inputs))
        annotations = self._scope.get("arguments", self.f).__annotations__
        self.shapes = {name: parse_shape(text) for name, text in annotations.items()}
        # The circumstances of the call, and the numbers of the inputs whose gradients are results.
        self.called: list[str] = self._scope.get("CALLED", "").replace(",", "").split()
        needed = self._scope.get("GRADIENTS", "").split(", ")
        self.gradients = [number for number, name in enumerate(self.shapes) if name in needed]
        self._results: str = self._scope.get("RESULTS", "")
        # The user's file that this is the graph of.
        self.source = os.fsdecode(base64.b64decode(self._scope.get("SOURCE", "")))

    def move_weights(self, device: str) -> None:
        for name, value in self._scope.items():
            if isinstance(value, torch.Tensor):
                self._scope[name] = value.to(device)

    def plain_inputs(
        self, values: list[torch.Tensor], copy: Callable[[torch.Tensor], torch.Tensor] | None = None
    ) -> list[torch.Tensor]:
        """Copies of the values, which require grad where the program says so."""
        copies = map(copy or torch.clone, values)
        return [x.requires_grad_(number in self.gradients) for number, x in enumerate(copies)]

    def filled_inputs(self, value: int) -> list[torch.Tensor]:
        return [torch.full(sizes, value, dtype=dtype) for dtype, sizes, _ in self.shapes.values()]

    def counting_inputs(self) -> list[torch.Tensor]:
        return [
            (torch.arange(ones.numel()) * 3 + 1 + number).view(ones.shape).to(ones.dtype)
            for number, ones in enumerate(self.filled_inputs(1))
        ]

    def results(
        self, returned: list[torch.Tensor], inputs: list[torch.Tensor]
    ) -> list[torch.Tensor]:
        if not self._results:
            return returned
        after, rest = dict(zip(self.shapes, inputs, strict=False)), iter(returned)
        return [after[name] if name in after else next(rest) for name in self._results.split(", ")]

    def fill(self, module: torch.fx.GraphModule) -> None:
        """Gives the module the graph that Dynamo would make of the function."""
        graph = fx.Graph()
        names = {name: graph.placeholder(name) for name in self.shapes}
        for name, value in self._scope.items():
            if isinstance(value, torch.Tensor):
                module.register_buffer(f"weight_{name}", value)
                names[name] = graph.get_attr(f"weight_{name}")

        def value_of(tree: Any) -> Any:
            match tree:
                case None:
                    return None
                case ast.Constant(value):
                    return value
                case ast.Name(name):
                    return names.get(name, torch)
                case ast.Attribute(owner, name):
                    return getattr(value_of(owner), name)
                case ast.UnaryOp(_, operand):
                    return -value_of(operand)
                case ast.List(items):
                    return [value_of(item) for item in items]
                case ast.Tuple(items):
                    return tuple(value_of(item) for item in items)
                case ast.Slice(start, end, step):
                    return slice(value_of(start), value_of(end), value_of(step))
                case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
                    operands = value_of(left), value_of(right)
                    return graph.call_function(OPERATORS[type(sign)], operands)
                case ast.Subscript(owner, index):
                    return graph.call_function(operator.getitem, (value_of(owner), value_of(index)))
            owner, args = value_of(tree.func.value), tuple(map(value_of, tree.args))
            kwargs = {keyword.arg: value_of(keyword.value) for keyword in tree.keywords}
            if isinstance(owner, fx.Node):
                return graph.call_method(tree.func.attr, (owner, *args), kwargs)
            return graph.call_function(getattr(owner, tree.func.attr), args, kwargs)

        function = next(tree for tree in self._tree.body if isinstance(tree, ast.FunctionDef))
        for statement in function.body:
            match statement:
                case ast.Assign([ast.Name(name)], value):
                    names[name] = value_of(value)
                case ast.Assign([ast.Subscript(owner, index)], value):
                    graph.call_function(
                        operator.setitem, tuple(map(value_of, (owner, index, value)))
                    )
                case ast.Expr(value):
                    value_of(value)
                case ast.Return(value):
                    graph.output(value_of(value))
        module.graph = graph


def is_write(node: torch.fx.Node) -> bool:
    return isinstance(node.target, torch._ops.OpOverload) and bool(node.target._schema.is_mutable)


def forwarded(node: Any) -> Any:
    return node.kwargs["input_"] if getattr(node.target, "__name__", "") in FORWARDERS else None


def returned_nodes(graph: torch.fx.Graph) -> list[Any]:
    return list(torch.utils._pytree.tree_leaves(graph.output_node().args[0]))


def _literal(value: Any) -> str:
    if isinstance(value, fx.Node):
        number = value.meta.get("val")
        is_symbol = isinstance(number, torch.SymInt | torch.SymFloat | torch.SymBool | int | float)
        return _literal(known(number)) if is_symbol else f"_{value.name}"
    if isinstance(value, _Operand):
        return value
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", "torch.inf").replace("nan", "torch.nan")
    if isinstance(value, torch.Tensor):
        if key := getattr(value, "misfold_key", None):
            return f'same_as("{key}")'
        with torch.utils._python_dispatch._disable_current_modes():
            return (
                f'from_bytes("{shape_text(value)}", "{base64.b64encode(encode(value)).decode()}")'
            )
    return f'"{value}"' if isinstance(value, str) else str(known(value))


class _Operand(str):
    """Stands for a tensor in a lowering pattern, which then makes text instead of loops."""

    shape: Any

    def get_size(self) -> Any:
        return self.shape


class _LoweringsAsText(dict[Any, Any]):
    def __missing__(self, op: torch._ops.OpOverload) -> Any:
        return lambda *args: _Operand(f"torch.ops.{op}({', '.join(map(_literal, args))})")


def _lowering_text(node: Any) -> str:
    # The Python package has this file too, and need not wait for Inductor to load.
    from torch._inductor.fx_passes import post_grad
    from torch._inductor.sizevars import SizeVarAllocator
    from torch._inductor.virtualized import V

    def operand(source: Any) -> _Operand:
        text = _Operand(_literal(source))
        text.shape = [known(size) for size in getattr(source.meta.get("val"), "shape", ())]
        return text

    graph: Any = types.SimpleNamespace(sizevars=SizeVarAllocator())
    try:
        with mock.patch.object(post_grad, "L", _LoweringsAsText()), V.set_graph_handler(graph):
            args, kwargs = fx.map_arg((node.args, node.kwargs), operand)
            return _literal(node.target(*args, **kwargs))
    except Exception:  # It needs more of a real lowering. misfold will say that it lacks this op.
        return f"torch.{node.target.__name__}()"


def _call_text(node: Any) -> str:
    target, args = node.target, node.args
    if target is operator.getitem:
        return f"{_literal(args[0])}[{args[1]}]"
    if isinstance(target, functools.partial):
        return _lowering_text(node)
    keywords = [
        f"{key}={_literal(value)}"
        for key, value in node.kwargs.items()
        if key not in IDLE_ARGUMENTS and value is not None
    ]
    if not isinstance(target, torch._ops.OpOverload):
        parts = [*map(_literal, args), *keywords]
        return f"torch.{getattr(target, '__name__', target)}({', '.join(parts)})"
    name = target._schema.name.replace("::", ".")
    if name.startswith("aten.as_strided") and args[0].meta["val"].storage_offset() != 0:
        name += "_of_a_view"
    if name.startswith("aten.as_strided") and not args[0].meta["val"].is_contiguous():
        name += "_of_another_layout"
    parts = [
        _literal(value)
        for value, parameter in zip(args, target._schema.arguments, strict=False)
        if parameter.name not in IDLE_ARGUMENTS
    ]
    return f"torch.ops.{name}({', '.join(parts + keywords)})"


def _in_order(graph: torch.fx.Graph) -> Iterator[Any]:
    """The nodes that count. In the middle of a pass, a node may stand after its user."""
    live = set()
    waiting = [node for node in graph.nodes if node.op == "output" or is_write(node)]
    while waiting:
        node = waiting.pop()
        if node not in live and _literal(node).startswith("_"):
            live.add(node)
            waiting += node._input_nodes
    for first in graph.nodes:
        waiting = [first] if first in live else []
        while waiting:
            if missing := [node for node in waiting[-1]._input_nodes if node in live]:
                if len(waiting) > len(graph.nodes):
                    raise ValueError("the graph has a cycle")
                waiting.append(missing[0])
            else:
                live.discard(waiting[-1])
                yield waiting.pop()


def text_of(
    module: torch.fx.GraphModule,
    inputs: list[torch.Tensor] | None = None,
    gradients_of: Sequence[str] = (),
) -> str:
    """An FX graph of ATen ops as a program. With `inputs`, the text holds them too. Its last
    results are the gradients of the tensors that `gradients_of` names.
    """
    parameters = []
    for number, node in enumerate(module.graph.find_nodes(op="placeholder")):
        default = f" = {_literal(inputs[number])}" if inputs else ""
        parameters.append(f'_{node.name}: "{shape_text(node.meta["val"])}"{default}')
    lines = [f"def f({', '.join(parameters)}):"]
    for node in _in_order(module.graph):
        if node.op == "get_attr":
            lines.append(f"_{node.name} = {_literal(operator.attrgetter(node.target)(module))}")
        elif node.op == "output":
            returned = list(map(_literal, returned_nodes(module.graph)))
            for place, name in enumerate(gradients_of, -len(gradients_of)):
                returned[place] = f'misfold.gradient({returned[place]}, "{name}")'
            lines.append(f"return [{', '.join(returned)}]")
        elif node.op != "placeholder":
            lines.append(f"_{node.name} = {_call_text(node)}")
    return "\n    ".join(lines) + "\n"


def whole_text(
    module: torch.fx.GraphModule, inputs: list[torch.Tensor], gradients_of: Sequence[str]
) -> str:
    """A user's program. All its inputs are results too, since a rewrite may write to any."""
    names = [f"_{node.name}" for node in module.graph.find_nodes(op="placeholder")]
    results = ["return"] * len(returned_nodes(module.graph)) + names
    return f'{text_of(module, inputs, gradients_of)}RESULTS = "{", ".join(results)}"\n'
