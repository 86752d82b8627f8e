"""The worker of the target `openvino`."""

import importlib.metadata
import re

import misfold_converter
import numpy as np
import onnx.parser
from driver import compile_for_cpu, infer, read
from misfold_worker import allow
from onnx_checker import TRIVIAL

LACKS = re.compile(r"(?i)(not|n't) support|unsupported|not implemented|supports only")
INT32 = np.iinfo(np.int32)
# The CPU plugin computes in the narrower type, as its manual says.
NARROWED = {onnx.TensorProto.DOUBLE, onnx.TensorProto.UINT32, onnx.TensorProto.UINT64}


def cause_of(error: RuntimeError) -> str:
    """OpenVINO's messages start with the places that passed them on, and describe the node."""
    text = re.sub(r"Exception from .*|While validating .*", "", str(error))
    return " ".join(re.sub(r"with name:? '.*?'|'\w+'", "", text).split())[:300]


def require_32_bits(array: np.ndarray) -> None:
    if onnx.helper.np_dtype_to_tensor_dtype(array.dtype) in NARROWED:
        raise NotImplementedError(f"OpenVINO's CPU plugin narrows {array.dtype}")
    if array.dtype == np.int64 and np.any((array < INT32.min) | (array > INT32.max)):
        raise NotImplementedError("OpenVINO's CPU plugin keeps only 32 bits of an int64")


def convert(data: bytes) -> misfold_converter.Run:
    graph = onnx.load_from_string(data).graph
    misfold_converter.check_constants(graph, require_32_bits)
    try:
        model = read(data)
    except RuntimeError as error:
        raise NotImplementedError(f"OpenVINO cannot read it: {cause_of(error)}") from error
    defaults = {tensor.name for tensor in graph.initializer}

    def broken(what: str, error: RuntimeError) -> Exception:
        kind = NotImplementedError if LACKS.search(str(error)) else RuntimeError
        return kind(f"OpenVINO cannot {what} what it has read: {cause_of(error)}")

    try:
        compiled = compile_for_cpu(model)
    except RuntimeError as error:
        raise broken("compile", error) from None

    def run(feeds: dict[str, np.ndarray]) -> list[np.ndarray]:
        if defaults & feeds.keys():
            raise NotImplementedError("OpenVINO takes the default of an input as a constant")
        for array in feeds.values():
            require_32_bits(array)
        try:
            return infer(compiled, [feeds[one.name] for one in graph.input if one.name in feeds])
        except RuntimeError as error:
            raise broken("run", error) from None

    return run


if __name__ == "__main__":
    # OpenVINO loads its plugins on first use, which each fork would do again.
    convert(onnx.parser.parse_model(TRIVIAL).SerializeToString())({"x": np.zeros((), np.float32)})
    misfold_converter.serve(
        convert,
        importlib.metadata.version("openvino"),
        types=["f32", "s32", "s8", "u8", "pred"],
        greeting=[allow("approximate-functions", ["execute"], "oneDNN's jit_uni_eltwise_injector")],
    )
