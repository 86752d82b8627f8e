"""Exits with a status other than 0 while torch.onnx.export changes what f computes.

It needs torch, onnxscript and onnxruntime.
"""

import sys
from typing import Any

import finding
import onnx.reference
import onnxruntime
import torch
from comparison import compare
from torch_onnx_driver import export

f = finding.TORCH_FUNCTION


INPUTS = finding.TORCH_INPUTS
OPEN_AXES = finding.OPEN_AXES
EXPECTED = finding.EXPECTED


def results(*inputs: torch.Tensor) -> list[torch.Tensor]:
    """The returned tensors, and the inputs after the call."""
    copies = [x.clone() for x in inputs]
    returned = f(*copies)
    return [*(returned if isinstance(returned, tuple) else [returned]), *copies]


def runtime_for(model: onnx.ModelProto) -> Any:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    try:
        return onnxruntime.InferenceSession(model.SerializeToString(), options)
    except onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented:
        return onnx.reference.ReferenceEvaluator(model)


if __name__ == "__main__":
    exported = export(results, INPUTS, OPEN_AXES)
    exported.optimize()
    model = exported.model_proto
    onnx.checker.check_model(model, full_check=True)
    feeds = {port.name: x.numpy() for port, x in zip(model.graph.input, INPUTS, strict=True)}
    expected = results(*INPUTS)
    actual = [torch.as_tensor(y) for y in runtime_for(model).run(None, feeds)]
    print(f"torch {torch.__version__}\neager:    {expected}\nexported: {actual}")
    torch.testing.assert_close(actual, expected, equal_nan=True)
    # That tolerance hides small differences which no rounding explains.
    count = min(len(EXPECTED), len(actual) - len(INPUTS))
    returned = [(tuple(y.shape), y.flatten().tolist()) for y in actual[:count]]
    sys.exit(compare("exported", returned, EXPECTED[:count]))
