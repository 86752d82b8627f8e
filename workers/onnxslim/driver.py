"""Runs OnnxSlim."""

from collections.abc import Collection

import onnx
import onnxslim
from onnxslim.core import OptimizationSettings

# What else can be disabled is a fusion pattern.
STEPS: list[str] = OptimizationSettings.keys()


def optimize(model: onnx.ModelProto, disabled: Collection[str]) -> onnx.ModelProto:
    optimized: onnx.ModelProto = onnxslim.slim(
        model,
        skip_optimizations=[name for name in disabled if name in STEPS],
        skip_fusion_patterns=[name for name in disabled if name not in STEPS],
    )
    return optimized
