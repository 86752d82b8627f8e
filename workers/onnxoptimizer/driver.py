"""Runs ONNX Optimizer."""

from collections.abc import Collection

import onnx
import onnxoptimizer

PASSES: list[str] = onnxoptimizer.get_fuse_and_elimination_passes()


def optimize(model: onnx.ModelProto, disabled: Collection[str]) -> onnx.ModelProto:
    enabled = [name for name in PASSES if name not in disabled]
    optimized: onnx.ModelProto = onnxoptimizer.optimize(model, enabled)
    return optimized
