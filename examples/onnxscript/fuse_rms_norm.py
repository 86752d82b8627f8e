"""An ONNX Script rule that fuses a spelled-out RMS normalization. It has one bug."""

from typing import Any

import onnx
from onnxscript import ir, rewriter


def spelled_out(op: Any, x: Any, two: Any, axes: Any, epsilon: Any, scale: Any) -> Any:
    mean = op.ReduceMean(op.Pow(x, two), axes, _outputs=["mean"])
    return op.Mul(op.Div(x, op.Sqrt(op.Add(mean, epsilon))), scale)


def constant(value: Any) -> Any:
    """Its number or nested list, or None. A caller may override an input's default."""
    tensor = ir.convenience.get_const_tensor(value)
    return None if tensor is None or value.is_graph_input() else tensor.numpy().tolist()


def can_fuse(
    context: Any, x: Any, two: Any, axes: Any, epsilon: Any, scale: Any, mean: Any
) -> bool:
    if context.model.opset_imports[""] < 23 or x.dtype != ir.DataType.FLOAT or not x.shape:
        return False
    # The bug: axis 1 is the last axis only at rank 2. It should be [len(x.shape) - 1].
    is_last_axis = constant(axes) in ([-1], [1])
    return (
        is_last_axis
        and mean.producer().attributes.get_int("keepdims", 1) == 1
        and constant(two) == 2
        and isinstance(constant(epsilon), float)
        and scale.shape == [x.shape[-1]]
    )


def fused(op: Any, x: Any, epsilon: Any, scale: Any, **_: Any) -> Any:
    return op.RMSNormalization(x, scale, axis=-1, epsilon=constant(epsilon))


RULES = rewriter.RewriteRuleSet([rewriter.RewriteRule(spelled_out, fused, can_fuse)])


def fuse_rms_norm(model: onnx.ModelProto) -> onnx.ModelProto:
    graph = ir.from_proto(model)
    return ir.to_proto(graph) if RULES.apply_to_model(graph) else model
