"""Compiles an ONNX model with OpenVINO, and runs it on one thread of the CPU."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

# OpenVINO would import its tools, which report their use to a server.
sys.modules["openvino.tools"] = None  # type: ignore[assignment]

import openvino  # noqa: E402

CORE = openvino.Core()
# On a recent CPU the default precision is bfloat16, and large products quantize their operands.
EXACT = {"EXECUTION_MODE_HINT": "ACCURACY", "INFERENCE_PRECISION_HINT": "f32"}


def read(model: bytes) -> Any:
    return CORE.read_model(model)


def compile_for_cpu(model: Any) -> Any:
    threads = {"INFERENCE_NUM_THREADS": 1, "NUM_STREAMS": 0, "ENABLE_CPU_PINNING": False}
    return CORE.compile_model(model, "CPU", EXACT | threads)


def infer(compiled: Any, inputs: Iterable[np.ndarray]) -> list[np.ndarray]:
    """By position, since OpenVINO renames an input that is also an output."""
    request = compiled.create_infer_request()
    for number, array in enumerate(inputs):
        request.set_input_tensor(number, openvino.Tensor(np.array(array, order="C")))
    request.infer()
    return [np.array(tensor.data) for tensor in request.output_tensors]
