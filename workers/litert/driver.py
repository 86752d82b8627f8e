"""Converts StableHLO or `tfl` with LiteRT, and runs the result on one thread of the CPU."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from litert_converter import converter_api_ext as converter
from litert_converter.mlir import ir, passmanager

KERNELS = {
    "xnnpack": OpResolverType.BUILTIN,
    "builtin": OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    "reference": OpResolverType.BUILTIN_REF,
}

CONTEXT = ir.Context()
converter.prepare_mlir_context(CONTEXT)
CONTEXT.enable_multithreading(False)


def parse(text: str) -> Any:
    module = ir.Module.parse(text, CONTEXT)
    signature = module.body.operations[0].type
    inputs = [f"x{k}" for k in range(len(signature.inputs))]
    outputs = [f"y{k}" for k in range(len(signature.results))]
    converter.set_signature(module.operation, "serving_default", inputs, outputs)
    return module


def is_annotated(module: Any) -> bool:
    """Whether each op lies between dequantize and quantize ops, which leaves nothing to guess."""
    operations = [one.operation for one in module.body.operations[0].entry_block.operations]
    markers = ("quantize", "const", "no_value", "return")
    work = [one for one in operations if not one.name.endswith(markers)]
    operands = [x for one in work for x in one.operands if "f32" in str(x.type)]
    return (
        bool(operands)
        and all(getattr(x.owner, "name", "") == "tfl.dequantize" for x in operands)
        and all(use.owner.name == "tfl.quantize" for one in work for use in one.results[0].uses)
    )


def run_passes(module: Any, dump_folder: str = "") -> None:
    config = converter.ConvertToTFLConfig()
    # By default, infinities become the largest floats on purpose.
    config.canonicalizing_inf_as_min_max_float = False
    config.qdq_conversion_mode = "STATIC" if is_annotated(module) else "NONE"
    manager = passmanager.PassManager(context=CONTEXT)
    if dump_folder:
        manager.enable_ir_printing(
            print_after_change=True,
            print_module_scope=True,
            print_generic_op_form=True,
            tree_printing_dir_path=dump_folder,
        )
    converter.run_convert_to_tfl_passes(module, manager, config)


def export(module: Any) -> bytes:
    return bytes(converter.export_flatbuffer_to_bytes(module.operation))


def load(model: bytes, kernels: str) -> Any:
    interpreter = Interpreter(
        model_content=model, experimental_op_resolver_type=KERNELS[kernels], num_threads=1
    )
    interpreter.allocate_tensors()
    return interpreter


def invoke(interpreter: Any, inputs: Sequence[np.ndarray]) -> list[np.ndarray]:
    for detail, array in zip(interpreter.get_input_details(), inputs, strict=True):
        if array.size:
            interpreter.set_tensor(detail["index"], array)
    interpreter.invoke()
    return [
        interpreter.get_tensor(detail["index"])
        if detail["shape"].all()
        else np.zeros(detail["shape"], detail["dtype"])
        for detail in interpreter.get_output_details()
    ]
