"""Slips in ONNX models, with ONNX Runtime, unoptimized, as the judge."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import onnx
from arrays import DTYPES, TYPE_NAMES
from campaigns import CACHE
from onnx import helper, numpy_helper

from misses.detours import DETOURS, detour
from misses.evaluator import Arrays, Evaluator
from misses.formats import CONSTANT, NO_ATTRIBUTE, NO_OP, SWAPPED, Slip, Step, changed_number

# The ops that can wrap, and how many of their first inputs are terms.
CAN_WRAP = {
    **dict.fromkeys(["Abs", "Neg", "CumSum", "ReduceSum", "ReduceProd", "ReduceMean"], 1),
    **dict.fromkeys(["ReduceL1", "ReduceL2", "ReduceSumSquare"], 1),
    **dict.fromkeys(["Add", "Sub", "Mul", "Pow", "MatMul", "PRelu", "Einsum"], 2),
    "Gemm": 3,
}
ONNX_NAMES = {"convert": "Cast", "add": "Add", "multiply": "Mul", "exp": "Exp", "log": "Log"}
INVALID = (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, ValueError)


def constants(graph: Any) -> Iterator[tuple[str, Any]]:
    yield from ((tensor.name, tensor) for tensor in graph.initializer)
    yield from ((n.output[0], n.attribute[0].t) for n in graph.node if n.op_type == "Constant")


def swap_operands(_: Any, node: Any, random: Random) -> bool:
    if len(node.input) < 2:
        return False
    i, j = random.sample(range(len(node.input)), 2)
    node.input[i], node.input[j] = node.input[j], node.input[i]
    return True


def drop_attribute(_: Any, node: Any, random: Random) -> bool:
    if not node.attribute:
        return False
    del node.attribute[random.randrange(len(node.attribute))]
    return True


def change_constant(graph: Any, node: Any, random: Random) -> bool:
    tensors = [t for name, t in constants(graph) if name in node.input and 0 not in t.dims]
    if not tensors:
        return False
    tensor = random.choice(tensors)
    array = numpy_helper.to_array(tensor).copy()
    place = random.randrange(array.size)
    with np.errstate(over="ignore"):
        array.flat[place] = changed_number(array.flat[place].item(), array.dtype, random)
    tensor.CopyFrom(numpy_helper.from_array(array, tensor.name))
    return True


def drop_op(_: Any, node: Any, random: Random) -> bool:
    if not node.input or len(node.output) != 1:
        return False
    node.CopyFrom(helper.make_node("Identity", [random.choice(node.input)], node.output, node.name))
    return True


def type_of(model: Any, name: str) -> str:
    graph = onnx.shape_inference.infer_shapes(model).graph
    for value in (*graph.value_info, *graph.output):
        if value.name == name and (number := value.type.tensor_type.elem_type):
            return TYPE_NAMES.get(helper.tensor_dtype_to_np_dtype(number), "")
    return ""


def add_detour(model: Any, node: Any, kind: str, random: Random) -> bool:
    result = node.output[0]
    type_name = type_of(model, result)
    links = detour(kind, type_name, random)
    if not links:
        return False
    graph = model.graph
    place = list(graph.node).index(node)
    names = [*(f"{result}_{i}" for i in range(len(links))), result]
    node.output[0] = names[0]
    for i, (op, argument) in enumerate(links):
        added = helper.make_node(ONNX_NAMES[op], [names[i]], [names[i + 1]])
        if isinstance(argument, str):
            to = helper.np_dtype_to_tensor_dtype(DTYPES[argument])
            added.attribute.append(helper.make_attribute("to", to))
        elif argument is not None:
            added.input.append(f"{names[i]}_number")
            number = np.array(argument, DTYPES[type_name])
            graph.initializer.append(numpy_helper.from_array(number, added.input[1]))
        graph.node.insert(place + 1 + i, added)
    return True


EDITS = {
    SWAPPED: swap_operands,
    NO_ATTRIBUTE: drop_attribute,
    CONSTANT: change_constant,
    NO_OP: drop_op,
}


def untyped(names: Sequence[str]) -> list[Any]:
    return [helper.make_empty_tensor_value_info(name) for name in names]


def typed(names: Sequence[str], arrays: Arrays) -> list[Any]:
    return [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in zip(filter(None, names), arrays, strict=True)
    ]


def cut(graph: bytes, node: Any, results: Arrays) -> bytes:
    model = onnx.load_from_string(graph)
    model.graph.node.remove(node)
    model.graph.input.extend(typed(node.output, results))
    return bytes(model.SerializeToString())


def alone(model: Any, node: Any, operands: Arrays) -> bytes:
    single = onnx.NodeProto()
    single.CopyFrom(node)
    single.input[:] = [name and f"operand{i}" for i, name in enumerate(node.input)]
    graph = helper.make_graph(
        [single], "alone", typed(single.input, operands), untyped(node.output)
    )
    made = helper.make_model(graph, ir_version=model.ir_version, opset_imports=model.opset_import)
    return bytes(made.SerializeToString())


class Onnx:
    name = extension = "onnx"

    def __init__(self) -> None:
        python = CACHE / "onnxruntime@1.26.0/venv/bin/python"
        if not python.exists():
            raise SystemExit("this needs `misfold setup onnxruntime@1.26.0`")
        self.evaluator = Evaluator(python, Path(__file__).with_name("plain_runtime.py"))

    def evaluate(self, graph: bytes, input_sets: Sequence[Arrays]) -> list[Arrays]:
        names = ",".join(value.name for value in onnx.load_from_string(graph).graph.input)
        request = [("onnx", graph), ("option", f"names={names}".encode())]
        return self.evaluator.run(request, input_sets)

    def slip(self, graph: bytes, kind: str, random: Random) -> Slip | None:
        model = onnx.load_from_string(graph)
        # A slip may change the shape of an inner value.
        del model.graph.value_info[:]
        for node in random.sample(list(model.graph.node), len(model.graph.node)):
            op = node.op_type
            if (
                add_detour(model, node, kind, random)
                if kind in DETOURS
                else EDITS[kind](model.graph, node, random)
            ):
                try:
                    onnx.checker.check_model(model, full_check=True)
                except INVALID:
                    return None
                return Slip(op, model.SerializeToString())
        return None

    def steps(self, graph: bytes, inputs: Arrays) -> list[Step]:
        model = onnx.load_from_string(graph)
        names = [name for node in model.graph.node for name in node.output]
        del model.graph.output[:]
        model.graph.output.extend(untyped(names))
        results = self.evaluate(model.SerializeToString(), [inputs])
        if not results:
            return []
        values = {name: numpy_helper.to_array(tensor) for name, tensor in constants(model.graph)}
        values |= zip((value.name for value in model.graph.input), inputs, strict=True)
        values |= zip(names, results[0], strict=True)
        return [
            Step(
                node.op_type,
                [values[name] for name in node.input if name],
                [values[name] for name in node.output],
                range(CAN_WRAP.get(node.op_type, 0)),
                partial(alone, model, node),
                partial(cut, graph, node, [values[name] for name in node.output]),
            )
            for node in model.graph.node
        ]
