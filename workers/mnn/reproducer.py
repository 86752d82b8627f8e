"""Exits with a status other than 0 while MNN gets this model wrong."""

import sys
import tempfile
from pathlib import Path

import finding
import MNN
import numpy as np
import onnx
from comparison import compare
from driver import MNN_TYPES, convert_file, from_mnn, load, to_mnn

MODEL = finding.ONNX_MODEL
NAMES = finding.ONNX_INPUT_NAMES
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED

names = [output.name for output in onnx.load_from_string(MODEL).graph.output]
with tempfile.TemporaryDirectory() as folder:
    Path(f"{folder}/model.onnx").write_bytes(MODEL)
    convert_file(f"{folder}/model.onnx", f"{folder}/model.mnn")
    module = load(f"{folder}/model.mnn", NAMES, names)
arrays = [x if x.dtype.name in MNN_TYPES else x.astype(np.int32) for x in INPUTS]
feeds = [to_mnn(x) for x in arrays]
outputs = [from_mnn(y) for y in module.forward(feeds)]
assert len(outputs) == len(names), "MNN cannot run what it converted"
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare(f"MNN {MNN.version()}", results, EXPECTED))
