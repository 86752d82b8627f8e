"""Exits with a status other than 0 while the tool gets this model wrong."""

import sys

import finding
import numpy as np
import onnx
import onnx.reference
from comparison import compare
from driver import optimize

MODEL = finding.ONNX_MODEL
NAMES = finding.ONNX_INPUT_NAMES
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED
OPTIONS = finding.OPTIONS

optimized = optimize(onnx.load_from_string(MODEL), OPTIONS.get("disable", []))
onnx.checker.check_model(optimized, full_check=True)
# The evaluator would let a feed replace an initializer that is no longer an input.
kept = {x.name for x in optimized.graph.input}
feeds = {name: value for name, value in zip(NAMES, INPUTS, strict=True) if name in kept}
# It would also take an input of a size that the model refuses.
for x in optimized.graph.input:
    sizes = feeds[x.name].shape if x.name in feeds else ()
    for dim, size in zip(x.type.tensor_type.shape.dim, sizes, strict=False):
        if dim.HasField("dim_value") and dim.dim_value not in (size, -1):
            raise AssertionError(f"input {x.name} must now have size {dim.dim_value}, not {size}")
outputs = onnx.reference.ReferenceEvaluator(optimized).run(None, feeds)
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare("optimized", results, EXPECTED))
