"""ONNX's own checker, which keeps a model that is not valid from becoming a finding."""

import onnx

TRIVIAL = '<ir_version: 8, opset_import: ["": 13]> g (float x) => (float y) { y = Neg(x) }'


def complaint_about(model: bytes) -> str:
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, ValueError) as error:
        return str(error)
    return ""
