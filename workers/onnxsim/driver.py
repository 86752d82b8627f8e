"""Runs ONNX Simplifier."""

from collections.abc import Collection

import onnx
import onnxsim


def optimize(model: onnx.ModelProto, disabled: Collection[str]) -> onnx.ModelProto:
    optimized: onnx.ModelProto = onnxsim.simplify(
        model,
        skip_constant_folding="constant_folding" in disabled,
        skipped_optimizers=[name for name in disabled if name != "constant_folding"],
    )[0]
    return optimized
