"""A converter that gives no graph back, with a bug. It needs the package onnx.

misfold fuzz --target worker --set run='python3 convert.py' --ops LeakyRelu,Add
"""

import misfold_converter
import onnx.reference


def convert(data: bytes) -> misfold_converter.Run:
    """Stands in for a converter and its runtime, and forgets the slope of a LeakyRelu."""
    model = onnx.load_from_string(data)
    for node in model.graph.node:
        if node.op_type == "LeakyRelu":
            node.ClearField("attribute")
    network = onnx.reference.ReferenceEvaluator(model)
    return lambda feeds: list(network.run(None, feeds))


misfold_converter.serve(convert, types=["f32"])
