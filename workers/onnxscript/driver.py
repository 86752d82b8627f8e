"""Runs ONNX Script's optimizer."""

from collections.abc import Collection

import onnx
import onnxscript.optimizer


def optimize(model: onnx.ModelProto, disabled: Collection[str]) -> onnx.ModelProto:
    """It has no parameter for what is `disabled`."""
    return onnxscript.optimizer.optimize(model)
