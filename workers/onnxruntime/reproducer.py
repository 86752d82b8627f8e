"""Exits with a status other than 0 while ONNX Runtime gets this model wrong."""

import sys

import finding
import numpy as np
import onnxruntime
from comparison import compare
from driver import new_session

MODEL = finding.ONNX_MODEL
NAMES = finding.ONNX_INPUT_NAMES
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED
OPTIONS = finding.OPTIONS

(level,) = OPTIONS.get("level", ["all"])
session = new_session(MODEL, level, OPTIONS.get("disable", []), onnxruntime.SessionOptions())
outputs = session.run(None, dict(zip(NAMES, INPUTS, strict=True)))
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare(f"onnxruntime {onnxruntime.__version__}", results, EXPECTED))
