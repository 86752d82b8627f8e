"""The allowances of whatever runs ONNX Runtime's kernels, to execute or to fold constants."""

from misfold_worker import allow

# The files are in ONNX Runtime's repository.
SOURCES = {
    "approximate-sigmoid": "onnxruntime/core/mlas/lib/logistic.cpp",
    "one-pass-variance": "onnxruntime/core/providers/cpu/nn/layer_norm_impl.cc",
    "softmax-table": "onnxruntime/contrib_ops/cpu/quantization/qlinear_softmax.cc",
}


def kernel_allowances(*stages: str) -> list[tuple[str, str]]:
    return [allow(name, stages, source) for name, source in SOURCES.items()]
