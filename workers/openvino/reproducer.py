"""Exits with a status other than 0 while OpenVINO gets this model wrong."""

import importlib.metadata
import sys

import finding
import numpy as np
from comparison import compare
from driver import compile_for_cpu, infer, read

MODEL = finding.ONNX_MODEL
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED

outputs = infer(compile_for_cpu(read(MODEL)), INPUTS)
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare(f"OpenVINO {importlib.metadata.version('openvino')}", results, EXPECTED))
