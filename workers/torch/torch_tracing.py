"""Traces a function to a graph of ATen ops.

`make_fx` spends most of its time on fake tensors and proxies. misfold's graphs are tiny, so this
runs them on real tensors, and only describes each result by a fake one.
"""

import operator
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any
from unittest import mock

import torch
from torch import fx
from torch._ops import OpOverload
from torch._subclasses.fake_tensor import FakeTensor, FakeTensorMode
from torch.fx._lazy_graph_module import _LazyGraphModule
from torch.fx.passes.shape_prop import _extract_tensor_metadata
from torch.utils._python_dispatch import TorchDispatchMode

aten = torch.ops.aten
CPU = torch.device("cpu")
Key = torch._C.DispatchKey
READS_NUMBER = {aten._local_scalar_dense.default, aten.equal.default, aten.allclose.default}


def storage_key(tensor: torch.Tensor) -> int:
    return int(tensor.untyped_storage()._cdata)


def tensors_in(tree: Any) -> list[torch.Tensor]:
    return [x for x in torch.utils._pytree.tree_leaves(tree) if isinstance(x, torch.Tensor)]


def require_plain(tensor: torch.Tensor) -> None:
    if tensor.device != CPU:
        raise NotImplementedError(f"it has a tensor on the device {tensor.device}")
    if tensor.is_nested or tensor.layout != torch.strided:
        raise NotImplementedError(
            f"it has a {'nested' if tensor.is_nested else tensor.layout} tensor"
        )
    if type(tensor) not in (torch.Tensor, torch.nn.Parameter):
        raise NotImplementedError(f"it has a tensor of the subclass {type(tensor).__name__}")


def new_module() -> torch.fx.GraphModule:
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


class Recorder(TorchDispatchMode):
    """Decomposes the ops in `table`. With `only`, other ops that the function calls stay whole."""

    def __init__(
        self, mode: Any, table: Mapping[Any, Any], only: Container[Any] | None = None
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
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

    def trace(
        self, function: Callable[..., Any], inputs: list[torch.Tensor]
    ) -> torch.fx.GraphModule:
        for number, tensor in enumerate(inputs):
            self._bind(tensor, self._graph.placeholder(f"arg{number}"))
        with self:
            result = function(*inputs)
        self._graph.output(tuple(map(self._argument, torch.utils._pytree.tree_leaves(result))))
        self._graph.eliminate_dead_code()
        self.module.recompile()
        return self.module

    def _bind(self, value: Any, node: torch.fx.Node) -> Any:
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
            self._bind(value, self._node_of_captured(value))
        return self._nodes[id(value)][1]

    def _node_of_captured(self, tensor: torch.Tensor) -> Any:
        name = f"_tensor_constant{len(self._nodes)}"
        self.module.register_buffer(name, tensor)
        return self._graph.get_attr(name)

    def _takes_apart(self, op: OpOverload) -> bool:
        return op in self._table or bool(op._can_decompose())

    def _read_number(self, op: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        raise DependsOnData

    def _decompose(self, op: OpOverload, args: Any, kwargs: Any) -> Any:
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

    def __torch_dispatch__(self, op: OpOverload, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        # PyTorch calls this by itself, to make a Python object of a new tensor.
        if op is aten.detach.default:
            result = op(*args)
            self._nodes[id(result)] = result, self._argument(args[0])
            return result
        if self._takes_apart(op):
            result = self._decompose(op, args, kwargs)
            if result is not NotImplemented:
                return result
        if op in READS_NUMBER:
            return self._read_number(op, args, kwargs)
        if op is aten.lift_fresh.default:
            op = aten.lift_fresh_copy.default
        keywords = {key: self._argument(value) for key, value in kwargs.items()}
        node = self._graph.create_node(
            "call_function", op, tuple(map(self._argument, args)), keywords, op._opname
        )
        with torch._C._DisablePythonDispatcher():
            result = op(*args, **kwargs)
        # Some prims give their operand back, and it must keep its own node.
        if args and result is args[0] and not op._schema.is_mutable:
            result = result.clone()
        self._bind(result, node)
        return result


class DependsOnData(Exception):
    """The trace would hold only for these values."""


def _has_kernel(op: OpOverload, key: Any) -> bool:
    return bool(torch._C._dispatch_has_kernel_for_dispatch_key(op.name(), key))


def _is_made_of_calls(op: OpOverload) -> bool:
    """A foreach op loops over its tensors on a CPU, and a custom op has a body."""
    return op._opname.startswith("_foreach_") or op.namespace not in ("aten", "prims")


def _written_arguments(op: OpOverload, args: Any, kwargs: Any) -> list[Any]:
    parameters = op._schema.arguments
    given = {**dict(zip((one.name for one in parameters), args, strict=False)), **kwargs}
    return tensors_in([given.get(one.name) for one in parameters if one.is_write])


def _are_the_same_elements(first: torch.Tensor, second: torch.Tensor) -> bool:
    def place(x: torch.Tensor) -> tuple[object, ...]:
        return storage_key(x), x.storage_offset(), x.shape, x.stride(), x.dtype

    return isinstance(second, torch.Tensor) and place(first) == place(second)


def _only_counts(op: OpOverload, args: Any) -> bool:
    """As an optimizer counts its steps, in a float."""
    return op in (aten.add_.Tensor, aten.add_.Scalar) and all(
        torch.as_tensor(x).dim() == 0 and float(x).is_integer() and abs(float(x)) < 1 << 20
        for x in args
    )


def _simpler_forms(names: Container[str]) -> dict[Any, Any]:
    """Those to ATen's core ops are preferred to those to prims."""
    table = {**torch._decomp.decomposition_table, **torch._decomp.core_aten_decompositions()}
    return {
        op: function
        for op, function in table.items()
        if isinstance(op, OpOverload) and op._opname.rstrip("_") in names
    }


class EagerRecorder(Recorder):
    """Records the ops that eager PyTorch runs.

    Many ops also have a decomposition in Python, which only tracing uses. It is under test, so it
    must not become the reference. Only the ops that are named in `lacking` are decomposed.
    """

    supports_higher_order_operators = True

    def __init__(
        self,
        lacking: Sequence[str] = (),
        whole_storages: Sequence[Any] = (),
        whole_ops: Container[Any] = (),
    ) -> None:
        self._lacking = {word.rstrip("_") for word in re.findall(r"\w+", " ".join(lacking))}
        table = _simpler_forms(self._lacking) if lacking else {}
        super().__init__(FakeTensorMode(allow_non_fake_inputs=True), table)
        self._whole_ops = whole_ops
        self._whole_storages = {storage_key(whole): whole for whole in whole_storages}
        # The tensors that were there before, and are no inputs.
        self.captured: list[torch.Tensor] = []
        self.written: set[int] = set()
        # The storages whose numbers may be others after a legal rewrite.
        self._rounded: set[int] = set()

    @contextmanager
    def guarding_reads(self) -> Iterator[None]:
        """For the methods that read a tensor's numbers without an op."""

        def guarded(method: Callable[..., Any]) -> Callable[..., Any]:
            return lambda *args, **kwargs: self._read_number(method, args, kwargs)

        numpy, tolist = guarded(torch.Tensor.numpy), guarded(torch.Tensor.tolist)
        with mock.patch.multiple(torch.Tensor, numpy=numpy, tolist=tolist):
            yield

    def _read_number(self, op: Callable[..., Any], args: Any, kwargs: Any) -> Any:
        """The number becomes a constant of the graph, so every run must get that very number."""
        if any(storage_key(tensor) in self._rounded for tensor in tensors_in(args)):
            raise NotImplementedError(
                "it reads a number that it computed in floats out of a tensor"
            )
        return op(*args, **kwargs)

    def _bind(self, value: Any, node: torch.fx.Node) -> Any:
        if isinstance(value, torch.Tensor):
            require_plain(value)
        return super()._bind(value, node)

    def _node_of_captured(self, tensor: torch.Tensor) -> Any:
        require_plain(tensor)
        self.captured.append(tensor)
        whole = self._whole_storages.get(storage_key(tensor))
        if whole is None:
            return super()._node_of_captured(tensor)
        if whole.dtype != tensor.dtype:
            raise NotImplementedError("it writes to storage that tensors of two types share")
        place = list(tensor.shape), list(tensor.stride()), tensor.storage_offset()
        return self._graph.call_function(aten.as_strided.default, (self._argument(whole), *place))

    def _takes_apart(self, op: OpOverload) -> bool:
        if op in self._table or (op.namespace == "prims" and op._opname in self._lacking):
            return True
        if op in self._whole_ops:
            return False
        is_composite = op._can_decompose() and _has_kernel(op, Key.CompositeImplicitAutograd)
        # Some ops have a kernel of their own for the CPU as well.
        return (is_composite and not _has_kernel(op, Key.CPU)) or _is_made_of_calls(op)

    def _decompose(self, op: OpOverload, args: Any, kwargs: Any) -> Any:
        if op in self._table:
            return super()._decompose(op, args, kwargs)
        with self:
            return op.redispatch(torch._C.DispatchKeySet(Key.CPU), *args, **kwargs)

    def __torch_dispatch__(self, op: OpOverload, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        if isinstance(op, torch._ops.HigherOrderOperator):
            raise NotImplementedError(f"misfold has no higher-order op {op.name()}")  # type: ignore[no-untyped-call]
        # `x[1:3] += 1` ends with such a copy.
        if op is aten.copy_.default and _are_the_same_elements(args[0], args[1]):
            return args[0]
        # Its schema does not say that it updates the running statistics.
        if op is aten.native_batch_norm.default and args[5] and args[3] is not None:
            with self:
                *results, mean, variance = aten._native_batch_norm_legit_functional(*args)
                args[3].copy_(mean)
                args[4].copy_(variance)
            return tuple(results)
        result = super().__torch_dispatch__(op, _, args, kwargs)
        # The calls in its loop have noted what they wrote.
        if op._opname.startswith("_foreach_"):
            return result
        written = _written_arguments(op, args, kwargs or {}) if op._schema.is_mutable else []
        self.written.update(map(storage_key, written))
        read = set(map(storage_key, tensors_in([args, kwargs])))
        made = [tensor for tensor in tensors_in(result) if storage_key(tensor) not in read]
        is_rounded = not read.isdisjoint(self._rounded)
        if op is not aten.lift_fresh.default and (is_rounded or not _only_counts(op, args)):
            self._rounded.update(
                storage_key(tensor)
                for tensor in made + written
                if is_rounded or tensor.is_floating_point()
            )
        return result


def record(function: Callable[..., Any], inputs: list[torch.Tensor]) -> torch.fx.GraphModule:
    """The ATen ops that eager PyTorch runs, with their views and writes."""
    with torch.no_grad():
        return EagerRecorder().trace(function, inputs)
