"""Makes a session of ONNX Runtime."""

from collections.abc import Iterable

import onnxruntime

LEVELS = {
    "load": onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL,
    "basic": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC,
    "extended": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED,
    "all": onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL,
}


def new_session(
    model: bytes, level: str, disabled: Iterable[str], options: onnxruntime.SessionOptions
) -> onnxruntime.InferenceSession:
    options.graph_optimization_level = LEVELS[level]
    # Three features of quantized models lose precision on purpose, and are switched off.
    # Without VNNI, products of u8 and s8 saturate at 16 bits.
    options.add_session_config_entry("session.x64quantprecision", "1")
    # MatMulNBits quantizes its float operand too.
    options.add_session_config_entry("session.qdq_matmulnbits_accuracy_level", "1")
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers={"WeightBiasQuantization", *disabled},
        enable_fallback=False,
    )
