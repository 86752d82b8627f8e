"""What a reproducer.py may ask of a finding. `misfold export` writes the values in their place.

`NAME = finding.VALUE` becomes an assignment, and the block after `if finding.VALUE:` is kept or
dropped. src/export/script_values.cc makes the values.
"""

from collections.abc import Callable

# Only some installs have these.
import numpy as np  # type: ignore[import-not-found, unused-ignore]
import torch  # type: ignore[import-not-found, unused-ignore]

# The graph in each format. One of any dialect can be lowered to StableHLO.
ONNX_MODEL: bytes
STABLEHLO_MODULE: str
TOSA_MODULE: str
# In `tfl` if the graph is, and otherwise in StableHLO.
LITERT_MODULE: str
TORCH_FUNCTION: Callable[..., torch.Tensor | tuple[torch.Tensor, ...]]

ONNX_INPUT_NAMES: list[str]
NUMPY_INPUTS: list[np.ndarray]
TORCH_INPUTS: list[torch.Tensor]
# MLIR's element type, the shape, and the elements in row-major order.
MLIR_INPUTS: list[tuple[str, list[int], list[float]]]
# Such as "u8[2,3]".
INPUT_SHAPES: list[str]
# By the number of the input.
OPEN_AXES: dict[int, list[int]]
# How a PyTorch program is called. With HAS_ARGUMENTS, TORCH_FUNCTION also defines `arguments`.
HAS_ARGUMENTS: bool
IS_TRANSPOSED: bool
GRADIENTS: list[int]
EARLIER_KINDS: list[str]
ON_CUDA: bool
# Where a program of JAX runs.
PLATFORM: str
DEVICES: int
IS_SHARDED: bool

# See comparison.py.
EXPECTED: list[tuple[tuple[int, ...], list[float | tuple[float, float] | None]]]
NUMPY_RESULT_TYPES: list[type[np.generic]]
MLIR_RESULT_TYPES: list[str]

# The members of each option that the finding needs.
OPTIONS: dict[str, list[str]]
# The flag of an `opt` tool that runs the pass at fault.
MLIR_PASS: str
FAILS_IN_EXECUTION: bool
IS_ABOUT_SPECIAL_VALUES: bool
