"""Converts an ONNX model with MNN, and runs it on one thread of the CPU."""

from typing import Any

import _tools
import MNN
import numpy as np

# MNN computes in these types. It keeps bool and int64 as int32, and every float as float32.
MNN_TYPES = {
    "float32": MNN.expr.float,
    "int32": MNN.expr.int,
    "uint8": MNN.expr.uint8,
    "int8": MNN.expr.int8,
}


def convert_file(source: str, converted: str, *flags: str) -> None:
    """What the command mnnconvert runs. By default, Gelu becomes its tanh approximation."""
    command = ["mnnconvert", "-f", "ONNX", "--modelFile", source, "--MNNModel", converted]
    # The package MNN.tools wraps this module, and reports each conversion to a server.
    _tools.mnnconvert([*command, "--useGeluApproximation", "0", *flags])


def load(converted: str, inputs: list[str], outputs: list[str]) -> Any:
    runtime = MNN.nn.create_runtime_manager([{"backend": 0, "numThread": 1}])
    return MNN.nn.load_module_from_file(converted, inputs, outputs, runtime_manager=runtime)


def to_mnn(array: np.ndarray) -> Any:
    return MNN.expr.const(array, list(array.shape), MNN.expr.NCHW, MNN_TYPES[array.dtype.name])


def from_mnn(value: Any) -> np.ndarray:
    if value.data_format == MNN.expr.NC4HW4:
        value = MNN.expr.convert(value, MNN.expr.NCHW)
    return np.array([] if 0 in value.shape else value.read()).reshape(value.shape)
