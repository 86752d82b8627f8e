"""A worker for a converter that takes ONNX and gives no graph back (docs/your-optimizer.md).

import misfold_converter

def convert(model: bytes):
    network = my_converter.load(model)
    return lambda feeds: network.run(feeds)

misfold_converter.serve(convert)
"""

import os
from collections.abc import Callable, Iterable, Sequence

# Before numpy loads: its threads would not survive a fork.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy
import numpy.typing
import onnx.parser
from arrays import decode, encode
from batch_forks import serve_in_forks
from misfold_worker import Reply, Request, allow
from onnx_checker import TRIVIAL, complaint_about

# Takes NumPy arrays by the names of the inputs, and gives the outputs in the model's order.
Run = Callable[[dict[str, numpy.ndarray]], Sequence[numpy.typing.ArrayLike]]


def check_constants(graph: onnx.GraphProto, check: Callable[[numpy.ndarray], object]) -> None:
    """For a converter with few types. Calls `check` on each constant and each type of a Cast."""
    # Converters clamp the bounds of a Slice.
    used = {name for node in graph.node if node.op_type != "Slice" for name in node.input}
    used |= {output.name for output in graph.output}
    tensors = [tensor for tensor in graph.initializer if tensor.name in used]
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                check_constants(attribute.g, check)
            elif attribute.HasField("t") and node.output[0] in used:
                tensors.append(attribute.t)
            elif (node.op_type, attribute.name) == ("Cast", "to"):
                check(numpy.zeros(0, onnx.helper.tensor_dtype_to_np_dtype(attribute.i)))
    for tensor in tensors:
        if tensor.data_type != onnx.TensorProto.FLOAT:
            check(onnx.numpy_helper.to_array(tensor))


def serve(
    convert: Callable[[bytes], Run],
    version: str = "",
    types: Iterable[str] = (),
    greeting: Iterable[tuple[str, str]] = (),
) -> None:
    """Serves a function from a serialized model to a function that runs it.

    NotImplementedError skips a graph. `types` are those that campaigns generate, such as "f32".
    Both functions run in a forked child, so no thread may have started yet.
    """

    def handle(request: Request, reply: Reply) -> None:
        reply.add("stage", "convert")
        # Each failure is confirmed with a trace, so only then must the model be valid.
        if request.trace and (complaint := complaint_about(request.model)):
            reply.add("skip", f"ONNX's checker rejects the model: {complaint}")
            return
        run = convert(request.model)
        reply.add("stage", "execute")
        results = []
        for inputs in request.inputs:
            arrays = (decode(*tensor) for tensor in inputs)
            outputs = run(dict(zip(request.input_names, arrays, strict=True)))
            results.append([encode(numpy.asarray(output)) for output in outputs])
        reply.add_outputs(results)

    fields = {"version": version, "reads": "onnx", "executes": "", "batch": "32"}
    if types:
        fields["types"] = ",".join(types)
    # The checker builds its tables on first use, which each fork would do again.
    complaint_about(onnx.parser.parse_model(TRIVIAL).SerializeToString())
    unseen = allow("unseen-rewrites", ["execute"], "a converter gives no graph back")
    serve_in_forks(handle, [*fields.items(), unseen, *greeting])
