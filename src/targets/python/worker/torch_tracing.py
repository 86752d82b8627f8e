"""Traces a function to a graph of ATen ops.

`make_fx` spends most of its time on fake tensors and proxies. misfold's graphs are tiny, so this
runs them on real tensors, and only describes each result by a fake one.
"""

import operator
from collections.abc import Callable, Container, Mapping
from typing import Any

import torch
from torch import fx
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode
from torch.fx._lazy_graph_module import _LazyGraphModule
from torch.fx.passes.shape_prop import _extract_tensor_metadata
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
CPU = torch.device("cpu")


def new_module() -> Any:
    """It makes Python code of its graph only if it is called."""
    return _LazyGraphModule(torch.nn.Module(), fx.Graph())


class Fakes:
    """Makes fake tensors that share storage where the real ones do."""

    def __init__(self, mode: Any) -> None:
        self._mode = mode
        self._storages: dict[int, tuple[Any, Any]] = {}

    def of(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)([self.of(item) for item in value])
        if not isinstance(value, torch.Tensor):
            return value
        real = value.untyped_storage()
        if real._cdata not in self._storages:
            self._storages[real._cdata] = real, torch.UntypedStorage(real.nbytes(), device="meta")
        with torch._C._DisableTorchDispatch(), torch._C._DisablePythonDispatcher():
            meta = torch.empty(0, dtype=value.dtype, device="meta").set_(
                self._storages[real._cdata][1], value.storage_offset(), value.shape, value.stride()
            )
        return FakeTensor(self._mode, meta, CPU)


class Recorder(TorchDispatchMode):  # type: ignore[misc]
    """Decomposes the ops in `table`. With `only`, other ops that the function calls stay whole."""

    def __init__(
        self, mode: Any, table: Mapping[Any, Any], only: Container[Any] | None = None
    ) -> None:
        super().__init__()
        self.module = new_module()
        # The ops that the function called and that were decomposed, and all that were.
        self.outermost: list[Any] = []
        self.decomposed: set[Any] = set()
        self._table, self._only, self._depth = table, only, 0
        self._graph = self.module.graph
        self._fakes = Fakes(mode)
        # Holding a tensor keeps its id from being used again.
        self._nodes: dict[int, tuple[Any, Any]] = {}

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    def trace(self, function: Callable[..., Any], inputs: list[Any]) -> Any:
        for number, tensor in enumerate(inputs):
            self._bind(tensor, self._graph.placeholder(f"arg{number}"))
        with self:
            result = function(*inputs)
        self._graph.output(tuple(map(self._argument, torch.utils._pytree.tree_leaves(result))))
        self._graph.eliminate_dead_code()
        self.module.recompile()
        return self.module

    def _bind(self, value: Any, node: Any) -> Any:
        node.meta["val"] = self._fakes.of(value)
        if isinstance(value, torch.Tensor):
            node.meta["tensor_meta"] = _extract_tensor_metadata(value)
            self._nodes[id(value)] = value, node
        elif isinstance(value, list | tuple):
            for index, item in enumerate(value):
                self._bind(item, self._graph.call_function(operator.getitem, (node, index)))
        return node

    def _argument(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._argument(item) for item in value]
        if not isinstance(value, torch.Tensor):
            return value
        if id(value) not in self._nodes:
            name = f"_tensor_constant{len(self._nodes)}"
            self.module.register_buffer(name, value)
            self._bind(value, self._graph.get_attr(name))
        return self._nodes[id(value)][1]

    def _decompose(self, op: Any, args: Any, kwargs: Any) -> Any:
        is_whole = self._depth == 0 and self._only is not None and op not in self._only
        self._depth += 1
        try:
            with self:
                if op not in self._table or is_whole:
                    return op.decompose(*args, **kwargs)
                result = self._table[op](*args, **kwargs)
        finally:
            self._depth -= 1
        if result is not NotImplemented:
            self.decomposed.add(op)
            if self._depth == 0 and op not in self.outermost:
                self.outermost.append(op)
        return result

    def __torch_dispatch__(self, op: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        # PyTorch calls this by itself, to make a Python object of a new tensor.
        if op is aten.detach.default:
            result = op(*args)
            self._nodes[id(result)] = result, self._argument(args[0])
            return result
        if op in self._table or op._can_decompose():
            result = self._decompose(op, args, kwargs)
            if result is not NotImplemented:
                return result
        if op is aten.lift_fresh.default:
            op = aten.lift_fresh_copy.default
        keywords = {key: self._argument(value) for key, value in kwargs.items()}
        node = self._graph.create_node(
            "call_function", op, tuple(map(self._argument, args)), keywords, op._opname
        )
        if op is aten._local_scalar_dense.default and args[0].numel() == 1:
            if self._depth == 0:
                raise NotImplementedError("it reads a number out of a tensor")
            raise DependsOnData
        with torch._C._DisablePythonDispatcher():
            result = op(*args, **kwargs)
        # Some prims give their operand back, and it must keep its own node.
        if args and result is args[0] and not op._schema.is_mutable:
            result = result.clone()
        self._bind(result, node)
        return result


class DependsOnData(Exception):
    """The trace would hold only for these values."""


def record(function: Callable[..., Any], inputs: list[Any]) -> Any:
    """The ATen ops that eager PyTorch runs, with their views and writes."""
    with torch.no_grad():
        return Recorder(FakeTensorMode(allow_non_fake_inputs=True), {}).trace(function, inputs)
