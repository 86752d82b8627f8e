"""Exits with status 1 while IREE gets this program wrong.

It needs iree-base-compiler and iree-base-runtime.
"""

import sys
import tempfile
from pathlib import Path

import finding
import numpy as np
from comparison import compare
from driver import compile_module, run_module

MODULE = finding.STABLEHLO_MODULE
INPUTS = finding.NUMPY_INPUTS
SHAPES = finding.INPUT_SHAPES
EXPECTED = finding.EXPECTED
TYPES = finding.NUMPY_RESULT_TYPES

with tempfile.TemporaryDirectory() as folder:
    paths = [Path(folder, f"output{k}.bin") for k in range(len(TYPES))]
    run = compile_module(MODULE, "-o", f"{folder}/module")
    if run.returncode == 0:
        inputs = [(shape, x.tobytes()) for shape, x in zip(SHAPES, INPUTS, strict=True)]
        run = run_module(Path(folder, "module"), inputs, paths)
    if run.returncode != 0:
        sys.exit(f"{run.stderr.decode()}{run.args[0].name} ends with status {run.returncode}")
    results = [
        (shape, np.fromfile(path, dtype).tolist())
        for path, dtype, (shape, _) in zip(paths, TYPES, EXPECTED, strict=True)
    ]
sys.exit(compare("IREE", results, EXPECTED))
