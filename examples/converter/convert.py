"""A converter that gives no graph back, with a bug. It needs the package onnx.

misfold fuzz --target worker --set run='python3 convert.py' --ops LeakyRelu,Add
"""

from typing import Any

import misfold_converter
import numpy as np
import onnx

KERNELS: dict[str, Any] = {
    "Add": np.add,
    "Identity": np.copy,
    # The bug: it ignores the attribute alpha.
    "LeakyRelu": lambda x: np.where(x < 0, x * np.float32(0.01), x),
}


def convert(data: bytes) -> misfold_converter.Run:
    """Stands in for a converter and its runtime."""
    graph = onnx.load_from_string(data).graph
    if missing := {node.op_type for node in graph.node} - KERNELS.keys():
        raise NotImplementedError(", ".join(sorted(missing)))
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}

    def run(feeds: dict[str, Any]) -> list[Any]:
        values = weights | feeds
        for node in graph.node:
            values[node.output[0]] = KERNELS[node.op_type](*(values[name] for name in node.input))
        return [values[output.name] for output in graph.output]

    return run


misfold_converter.serve(convert, types=["f32"])
