"""Converts StableHLO or `tfl` with LiteRT, and runs the result on one thread of the CPU."""

from collections.abc import Sequence
from itertools import zip_longest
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


def float_results(module: Any) -> list[bool]:
    return [str(result.element_type) == "f32" for result in module.body.operations[0].type.results]


def is_annotated(module: Any) -> bool:
    """Whether each float has one range from a quantize op, so that the quantizer makes up none."""
    block = module.body.operations[0].entry_block
    markers = ("quantize", "const", "no_value")
    *work, end = (one.operation for one in block.operations if not one.name.endswith(markers))
    used = [x for one in [*work, end] for x in one.operands if str(x.type).endswith("f32>")]
    made = [*block.arguments, *(y for one in work for y in one.results)]
    ranges = [
        {(use.owner.name, *(str(y.type) for y in use.owner.results)) for use in y.uses}
        for y in made
    ]
    return (
        bool(work and used)
        and all(getattr(x.owner, "name", "") == "tfl.dequantize" for x in used)
        and all(len(users) == 1 and min(users)[0] == "tfl.quantize" for users in ranges)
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


def invoke(
    interpreter: Any, inputs: Sequence[np.ndarray], gives_floats: Sequence[bool] = ()
) -> list[np.ndarray]:
    """Quantizing a model may turn its float inputs and outputs into steps."""
    for detail, given in zip(interpreter.get_input_details(), inputs, strict=True):
        array = given
        scale, zero_point = detail["quantization"]
        if scale and array.dtype == np.float32:
            limits = np.iinfo(detail["dtype"])
            steps = np.nan_to_num(np.round(array.astype(np.float64) / scale)) + zero_point
            array = np.array(np.clip(steps, limits.min, limits.max), detail["dtype"])
        if array.size:
            interpreter.set_tensor(detail["index"], array)
    interpreter.invoke()
    outputs = []
    for detail, is_float in zip_longest(interpreter.get_output_details(), gives_floats):
        scale, zero_point = detail["quantization"]
        array = np.zeros(detail["shape"], detail["dtype"])
        if array.size:
            array = interpreter.get_tensor(detail["index"])
        if scale and is_float:
            array = np.array((array.astype(np.float64) - zero_point) * scale, np.float32)
        outputs.append(array)
    return outputs
