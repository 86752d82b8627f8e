"""Exits with status 1 while XLA gets this program wrong."""

import sys

import finding
import jax
import numpy as np
from comparison import compare
from driver import _compile, backend_with

if finding.IS_SHARDED:
    from sharded_run import run_sharded

MODULE = finding.STABLEHLO_MODULE
INPUTS = finding.NUMPY_INPUTS
EXPECTED = finding.EXPECTED
PLATFORM = finding.PLATFORM
DEVICES = finding.DEVICES

executable = _compile(MODULE, {}, backend_with(PLATFORM, DEVICES), DEVICES)
if finding.IS_SHARDED:
    status = 0
    for device, outputs in enumerate(run_sharded(executable, INPUTS, [y[0] for y in EXPECTED])):
        results = [(y.shape, y.ravel().tolist()) for y in outputs]
        status |= compare(f"jax {jax.__version__}, device {device}", results, EXPECTED)
    sys.exit(status)
else:
    arguments = [jax.device_put(x, executable.local_devices()[0]) for x in INPUTS]
    results = [
        (y.shape, y.ravel().tolist()) for y in map(np.asarray, executable.execute(arguments))
    ]
    sys.exit(compare(f"jax {jax.__version__}", results, EXPECTED))
