"""Exits with status 1 while XLA gets this program wrong."""

import sys

import finding
import jax
import numpy as np
from comparison import compare
from driver import _compile

MODULE = finding.STABLEHLO_MODULE
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED

outputs = _compile(MODULE, {}).execute([jax.device_put(x) for x in INPUTS])
results = [(y.shape, y.ravel().tolist()) for y in map(np.asarray, outputs)]
sys.exit(compare(f"jax {jax.__version__}", results, EXPECTED))
