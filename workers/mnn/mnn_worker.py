"""The worker of the target `mnn`: MNN's converter, and then its CPU back end."""

import ctypes
import importlib.metadata
import os
import re
import resource
import tempfile
from collections.abc import Callable
from typing import Any

# The package MNN.tools wraps this module, and reports each conversion to a server.
import _tools
import misfold_converter
import MNN
import numpy as np
import onnx.parser
from misfold_worker import allow, fired
from onnx_checker import TRIVIAL

LIBC = ctypes.CDLL(None)
SOURCE, CONVERTED, LOG = (LIBC.memfd_create(b"mnn", 0) for _ in range(3))
INT32 = np.iinfo(np.int32)

# MNN computes in these types. It keeps bool and int64 as int32, and every float as float32.
MNN_TYPES = {
    np.dtype(np.float32): MNN.expr.float,
    np.dtype(np.int32): MNN.expr.int,
    np.dtype(np.uint8): MNN.expr.uint8,
    np.dtype(np.int8): MNN.expr.int8,
}
STORED_AS = {np.dtype(np.bool_): np.dtype(np.int32), np.dtype(np.int64): np.dtype(np.int32)}

CHANGED = re.compile(r"\[DumpPass\] +(?:Merge::(\w+): \d|PostConvert::(\w+): ops)")


def logged(call: Callable[[], Any]) -> tuple[Any, str]:
    """The result, and what was printed. MNN tells its errors in no other way."""
    os.ftruncate(LOG, 0)
    os.lseek(LOG, 0, os.SEEK_SET)
    os.dup2(LOG, 1)
    result = call()
    LIBC.fflush(None)
    return result, os.pread(LOG, os.fstat(LOG).st_size, 0).decode(errors="replace")


def refusal(what: str, log: str) -> NotImplementedError:
    lines = [line for line in log.splitlines() if re.search("(?i)error|support|fail|can't", line)]
    return NotImplementedError(f"{what}: {' '.join(lines[:2])}")


def narrowed(array: Any) -> Any:
    stored = STORED_AS.get(array.dtype, array.dtype)
    if stored not in MNN_TYPES:
        raise NotImplementedError(f"MNN has no {array.dtype}")
    if array.dtype == np.int64 and np.any((array < INT32.min) | (array > INT32.max)):
        raise NotImplementedError("MNN keeps only 32 bits of an int64")
    return np.array(array, stored, order="C")


def check_types(graph: Any) -> None:
    """Skips a model with a type or a constant that MNN cannot hold."""
    # It clamps the bounds of a Slice.
    used = {name for node in graph.node if node.op_type != "Slice" for name in node.input}
    used |= {output.name for output in graph.output}
    tensors = [tensor for tensor in graph.initializer if tensor.name in used]
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                check_types(attribute.g)
            elif attribute.HasField("t") and node.output[0] in used:
                tensors.append(attribute.t)
            elif (node.op_type, attribute.name) == ("Cast", "to"):
                narrowed(np.zeros(0, onnx.helper.tensor_dtype_to_np_dtype(attribute.i)))
    for tensor in tensors:
        if tensor.data_type != onnx.TensorProto.FLOAT:
            narrowed(onnx.numpy_helper.to_array(tensor))


def limit_memory(case_bytes: int) -> None:
    """A damaged size would otherwise have MNN fill gigabytes, which takes seconds."""
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, ((512 << 20) + 4096 * case_bytes, hard))


def to_mnn(array: Any) -> Any:
    if array.dtype == np.int8:
        raise NotImplementedError("MNN's Python module cannot feed int8")
    array = narrowed(array)
    return MNN.expr.const(array, list(array.shape), MNN.expr.NCHW, MNN_TYPES[array.dtype])


def from_mnn(value: Any, declared: Any) -> Any:
    wanted = onnx.helper.tensor_dtype_to_np_dtype(declared.type.tensor_type.elem_type)
    stored = STORED_AS.get(wanted, wanted)
    if stored not in MNN_TYPES:
        raise NotImplementedError(f"MNN has no {wanted}")
    if value.data_format == MNN.expr.NC4HW4:
        value = MNN.expr.convert(value, MNN.expr.NCHW)
    if 0 in value.shape:
        return np.zeros(value.shape, wanted)
    try:
        array = np.array(value.read()).reshape(value.shape)
    except SystemError as error:
        raise NotImplementedError(
            "MNN cannot run what it converted: an output is unreadable"
        ) from error
    return array.astype(wanted) if array.dtype == stored else array


def convert(data: bytes) -> misfold_converter.Run:
    graph = onnx.load_from_string(data).graph
    check_types(graph)
    limit_memory(len(data))
    # MNN keeps weights in a file of a fixed name in the working folder.
    os.chdir(tempfile.gettempdir())
    source, converted = (f"/proc/self/fd/{file}" for file in (SOURCE, CONVERTED))
    with open(source, "wb") as file:
        file.write(data)
    os.ftruncate(CONVERTED, 0)
    command = ["mnnconvert", "-f", "ONNX", "--modelFile", source, "--MNNModel", converted]
    _, log = logged(lambda: _tools.mnnconvert([*command, *FLAGS]))
    fired(*(merge or post for merge, post in CHANGED.findall(log)))
    if "Converted Success" not in log:
        raise refusal("MNN cannot convert it", log)
    defaults = {tensor.name for tensor in graph.initializer}
    module = None

    def execute(feeds: dict[str, Any]) -> list[Any]:
        nonlocal module
        if defaults & feeds.keys():
            raise NotImplementedError("MNN takes the default of an input as a constant")
        if module is None:
            try:
                names = [output.name for output in graph.output]
                runtime = MNN.nn.create_runtime_manager([{"backend": 0, "numThread": 1}])
                module = MNN.nn.load_module_from_file(
                    converted, list(feeds), names, runtime_manager=runtime
                )
            except Exception:  # It raises nothing more specific.
                return []
        # An output may be a view of an input, which must then outlive it.
        inputs = [to_mnn(array) for array in feeds.values()]
        outputs = module.forward(inputs)
        if len(outputs) != len(graph.output) or not all(output.valid for output in outputs):
            return []
        return [from_mnn(*pair) for pair in zip(outputs, graph.output, strict=True)]

    def run(feeds: dict[str, Any]) -> list[Any]:
        limit_memory(len(data) + sum(array.nbytes for array in feeds.values()))
        outputs, log = logged(lambda: execute(feeds))
        if not outputs:
            raise refusal("MNN cannot run what it converted", log)
        return list(outputs)

    return run


if __name__ == "__main__":
    # By default, Gelu becomes its tanh approximation on purpose.
    FLAGS = ["--useGeluApproximation", "0"]
    if "--dumpPass" in logged(lambda: _tools.mnnconvert(["mnnconvert", "--help"]))[1]:
        FLAGS.append("--dumpPass")
    # MNN builds its tables on first use, which each fork would do again.
    with misfold_converter.scratch_folder():
        convert(onnx.parser.parse_model(TRIVIAL).SerializeToString())({"x": np.float32(0)})
    misfold_converter.serve(
        convert,
        importlib.metadata.version("mnn"),
        types=["f32", "s32", "pred"],
        greeting=[
            allow(
                "approximate-functions",
                ["execute"],
                "MNN's source/backend/cpu/compute/CommonOptFunction.cpp",
            )
        ],
    )
