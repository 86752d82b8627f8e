"""Exits with a status other than 0 while LiteRT gets this program wrong.

It needs litert-converter and ai-edge-litert.
"""

import importlib.metadata
import sys

import finding
import numpy as np
from comparison import compare
from driver import export, float_results, invoke, load, parse, run_passes

MODULE = finding.LITERT_MODULE
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED
OPTIONS = finding.OPTIONS

module = parse(MODULE)
gives_floats = float_results(module)
if OPTIONS.get("optimize") != ["false"]:
    run_passes(module)
interpreter = load(export(module), OPTIONS.get("kernels", ["xnnpack"])[0])
outputs = invoke(interpreter, INPUTS, gives_floats)
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare(f"LiteRT {importlib.metadata.version('litert-converter')}", results, EXPECTED))
