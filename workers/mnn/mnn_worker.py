"""The worker of the target `mnn`: MNN's converter, and then its CPU back end."""

import ctypes
import importlib.metadata
import os
import re
import resource
import tempfile
from collections.abc import Callable
from typing import Any

import _tools
import misfold_converter
import numpy as np
import onnx.parser
from batch_forks import scratch_folder
from driver import MNN_TYPES, convert_file, from_mnn, load, to_mnn
from misfold_worker import allow, fired
from onnx_checker import TRIVIAL

LIBC = ctypes.CDLL(None)
SOURCE, CONVERTED, LOG = (LIBC.memfd_create(b"mnn", 0) for _ in range(3))
INT32 = np.iinfo(np.int32)
STORED_AS = {np.dtype(np.bool_): np.dtype(np.int32), np.dtype(np.int64): np.dtype(np.int32)}

LACKS = re.compile(r"(?i)(not|n't) support|unsupport|Create execution error")
CHANGED = re.compile(r"\[DumpPass\] +(?:Merge::(\w+): \d|PostConvert::(\w+): ops)")


def logged(call: Callable[[], Any]) -> tuple[Any, str]:
    """The result, and what was printed. MNN tells its errors in no other way."""
    os.ftruncate(LOG, 0)
    os.lseek(LOG, 0, os.SEEK_SET)
    os.dup2(LOG, 1)
    result = call()
    LIBC.fflush(None)
    return result, os.pread(LOG, os.fstat(LOG).st_size, 0).decode(errors="replace")


def complaint_in(log: str) -> str:
    lines = [line for line in log.splitlines() if re.search("(?i)error|support|fail|can't", line)]
    return " ".join(lines[:2])


def failure_to_run(log: str) -> Exception:
    """The converter accepted the model, so this is a defect unless MNN says what it lacks."""
    if LACKS.search(log):
        return NotImplementedError(f"MNN cannot run what it converted: {complaint_in(log)}")
    if "Can't find output" in log:
        return RuntimeError("the converted model has lost an output")
    return RuntimeError(f"MNN cannot run what it converted\nCaused by {complaint_in(log)}")


def narrowed(array: np.ndarray) -> np.ndarray:
    stored = STORED_AS.get(array.dtype, array.dtype)
    if stored.name not in MNN_TYPES:
        raise NotImplementedError(f"MNN has no {array.dtype}")
    if array.dtype == np.int64 and np.any((array < INT32.min) | (array > INT32.max)):
        raise NotImplementedError("MNN keeps only 32 bits of an int64")
    return np.array(array, stored, order="C")


def limit_memory(case_bytes: int) -> None:
    """A damaged size would otherwise have MNN fill gigabytes, which takes seconds."""
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if hard == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, ((512 << 20) + 4096 * case_bytes, hard))


def as_input(array: np.ndarray) -> Any:
    if array.dtype == np.int8:
        raise NotImplementedError("MNN's Python module cannot feed int8")
    return to_mnn(narrowed(array))


def as_output(value: Any, declared: onnx.ValueInfoProto) -> np.ndarray:
    wanted = onnx.helper.tensor_dtype_to_np_dtype(declared.type.tensor_type.elem_type)
    stored = STORED_AS.get(wanted, wanted)
    if stored.name not in MNN_TYPES:
        raise NotImplementedError(f"MNN has no {wanted}")
    try:
        array = from_mnn(value)
    except SystemError as error:
        raise NotImplementedError(
            "MNN cannot run what it converted: an output is unreadable"
        ) from error
    return array.astype(wanted) if array.dtype == stored or not array.size else array


def convert(data: bytes) -> misfold_converter.Run:
    graph = onnx.load_from_string(data).graph
    misfold_converter.check_constants(graph, narrowed)
    limit_memory(len(data))
    # MNN keeps weights in a file of a fixed name in the working folder.
    os.chdir(tempfile.gettempdir())
    source, converted = (f"/proc/self/fd/{file}" for file in (SOURCE, CONVERTED))
    with open(source, "wb") as file:
        file.write(data)
    os.ftruncate(CONVERTED, 0)
    _, log = logged(lambda: convert_file(source, converted, *FLAGS))
    fired(*(merge or post for merge, post in CHANGED.findall(log)))
    if "Converted Success" not in log:
        raise NotImplementedError(f"MNN cannot convert it: {complaint_in(log)}")
    defaults = {tensor.name for tensor in graph.initializer}
    module = None

    def execute(feeds: dict[str, np.ndarray]) -> list[np.ndarray]:
        nonlocal module
        if defaults & feeds.keys():
            raise NotImplementedError("MNN takes the default of an input as a constant")
        if module is None:
            try:
                module = load(converted, list(feeds), [output.name for output in graph.output])
            except Exception:  # It raises nothing more specific.
                return []
        # An output may be a view of an input, which must then outlive it.
        inputs = [as_input(array) for array in feeds.values()]
        outputs = module.forward(inputs)
        if len(outputs) != len(graph.output) or not all(output.valid for output in outputs):
            return []
        return [as_output(*pair) for pair in zip(outputs, graph.output, strict=True)]

    def run(feeds: dict[str, np.ndarray]) -> list[np.ndarray]:
        limit_memory(len(data) + sum(array.nbytes for array in feeds.values()))
        outputs, log = logged(lambda: execute(feeds))
        if not outputs:
            raise failure_to_run(log)
        return list(outputs)

    return run


if __name__ == "__main__":
    USAGE = logged(lambda: _tools.mnnconvert(["mnnconvert", "--help"]))[1]
    FLAGS = ["--dumpPass"] if "--dumpPass" in USAGE else []
    # MNN builds its tables on first use, which each fork would do again.
    with scratch_folder():
        convert(onnx.parser.parse_model(TRIVIAL).SerializeToString())(
            {"x": np.zeros((), np.float32)}
        )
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
