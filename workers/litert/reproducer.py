"""Exits with a status other than 0 while LiteRT gets this program wrong.

It needs litert-converter and ai-edge-litert.
"""

import importlib.metadata
import sys

import finding
import numpy as np
from comparison import compare
from driver import export, invoke, load, parse, run_passes

MODULE = finding.LITERT_MODULE
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED
OPTIONS = finding.OPTIONS

module = parse(MODULE)
if OPTIONS.get("optimize") != ["false"]:
    run_passes(module)
outputs = invoke(load(export(module), OPTIONS.get("kernels", ["xnnpack"])[0]), INPUTS)
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare(f"LiteRT {importlib.metadata.version('litert-converter')}", results, EXPECTED))
