"""The worker of the target `litert`: the converter's passes, its quantizer, and the kernels."""

import importlib.metadata
import math
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

import driver
from arrays import decode, encode
from batch_forks import cpu_limit, serve_in_forks
from litert_converter.mlir import ir
from misfold_worker import Reply, Request, allow, fired

FORMATS = {
    "both": [("format", "stablehlo"), ("other-format", "tfl")],
    "stablehlo": [("format", "stablehlo")],
    "tfl": [("format", "tfl")],
}
# What comes before the first of these passes is the stage `import`.
FIRST_OPTIMIZING = re.compile(r"tfl-(push-transpose|optimize$|optimize-batch)")
# A kernel that stops with one of these lacks a type, or was given what has no result.
REFUSES = re.compile(r"(?i)support|implement|Division by 0|div\.cc|NumElements\(params")
# The converter declines a module with one of these. Any other error is its verifier's.
DECLINES = re.compile(r"(?i)support|legalize|must be|failed to verify that")
ALWAYS_FIRES = re.compile("legalize-to-(stable)?hlo|variables")
TINY_ELEMENTS, SECONDS_OF_TINY_MODEL = 5000, 0.25
TRIVIAL = "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }"

# What MLIR has reported since the request began.
diagnostics: list[str] = []


def note_diagnostic(diagnostic: Any) -> bool:
    if diagnostic.severity == ir.DiagnosticSeverity.ERROR:
        diagnostics.append(diagnostic.message)
    return True


def reason_of(error: Exception) -> str:
    return " ".join((diagnostics[0] if diagnostics else str(error)).split())[:300]


def outcome_of(error: Exception) -> tuple[str, str]:
    reason = reason_of(error)
    if "Failed to run converter passes" not in str(error) or DECLINES.search(reason):
        return "skip", f"LiteRT cannot convert it: {reason}"
    return (
        "invalid-output",
        f"a pass leaves an invalid module\nCaused by {reason.partition('error: ')[2]}",
    )


def dumps_in(folder: str) -> list[tuple[str, Path]]:
    """The name of each pass that changed the module, and the file with the module after it."""

    def position(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"(?<![^_])(\d+)_", path.name)]

    paths = sorted(Path(folder).rglob("*.mlir"), key=position)
    return [(path.stem.rpartition("_")[2], path) for path in paths]


def source_of(value: Any) -> str:
    return getattr(value.owner, "name", "")


def was_quantized(value: Any) -> bool:
    """Looks through the ops that the converter folds to an operand."""
    source = source_of(value)
    if source == "tfl.cast" and value.owner.operands[0].type == value.type:
        return was_quantized(value.owner.operands[0])
    if source.startswith("tfl.select") and "const" in source_of(value.owner.operands[0]):
        return any(map(was_quantized, value.owner.operands[1:]))
    return source == "tfl.dequantize" or "!quant" in str(value.type)


def requantizes(module: Any) -> bool:
    return any(
        one.name == "tfl.quantize" and was_quantized(one.operands[0])
        for one in module.body.operations[0].entry_block.operations
    )


def stage_of(name: str, stage: str) -> str:
    if "quantize" in name and name.startswith("tfl-"):
        return "quantize"
    return "optimize" if stage == "import" and FIRST_OPTIMIZING.match(name) else stage


def send_stages(dumps: list[tuple[str, Path]], reply: Reply) -> None:
    stage, first_unseen = "import", ""
    for name, path in dumps:
        # MHLO spells the ops that the converter uses as StableHLO does.
        text = re.sub(r'(?<=["#])mhlo\b', "stablehlo", path.read_text())
        stage = stage_of(name, stage)
        reply.add("stage", stage)
        if " Failed" in text.partition("\n")[0]:
            return reply.add("pass", name)
        # misfold lacks TensorFlow's ops, so the passes that have them count as one.
        if '"tf.' in text:
            first_unseen = first_unseen or f"{name}.."
        else:
            reply.add("pass", first_unseen + name)
            reply.add("tfl" if '"tfl.' in text else "graph", text)
            first_unseen = ""
    return None


def run_passes(module: Any, request: Request, reply: Reply) -> None:
    if requantizes(module):
        raise NotImplementedError("LiteRT merges two quantizations in a row on purpose")
    reply.add("stage", "convert")
    if not request.trace and not request.wants_rules:
        return driver.run_passes(module)
    with tempfile.TemporaryDirectory() as folder:
        try:
            return driver.run_passes(module, folder)
        finally:
            dumps = dumps_in(folder)
            fired(*(name for name, _ in dumps if not ALWAYS_FIRES.search(name)))
            if request.trace:
                send_stages(dumps, reply)


def convert(module: Any, request: Request, reply: Reply) -> bytes:
    if request.options.get("optimize") != "false":
        run_passes(module, request, reply)
    reply.add("stage", "export")
    return driver.export(module)


def is_tiny(interpreter: Any, request: Request) -> bool:
    """Whether it runs in milliseconds, unless a kernel has damaged its own memory."""
    elements = sum(math.prod(one["shape"].tolist()) for one in interpreter.get_tensor_details())
    return bool(request.graph) and "while" not in request.graph and elements <= TINY_ELEMENTS


def execute(model: bytes, gives_floats: list[bool], request: Request, reply: Reply) -> None:
    reply.add("stage", "execute")
    try:
        interpreter = driver.load(model, request.options.get("kernels", "xnnpack"))
    except (RuntimeError, ValueError) as error:
        return reply.add("skip", f"LiteRT has no kernel for it: {reason_of(error)}")
    try:
        results = []
        seconds = SECONDS_OF_TINY_MODEL if is_tiny(interpreter, request) else 0
        for inputs in request.inputs:
            arrays = [decode(*tensor) for tensor in inputs]
            with cpu_limit(seconds):
                results.append(driver.invoke(interpreter, arrays, gives_floats))
    except RuntimeError as error:
        if REFUSES.search(str(error)):
            return reply.add("skip", f"a kernel of LiteRT refuses it: {reason_of(error)}")
        return reply.add("invalid-output", f"a kernel stops\nCaused by {reason_of(error)}")
    return reply.add_outputs([encode(output) for output in outputs] for outputs in results)


def runs_kernels(request: Request) -> bool:
    return request.until in ("", "execute")


def handle(request: Request, reply: Reply) -> None:
    diagnostics.clear()
    model, gives_floats = request.model, []
    if model[4:8] != b"TFL3":
        reply.add("stage", "import")
        try:
            module = driver.parse(request.graph or model.decode())
            gives_floats = driver.float_results(module)
            model = convert(module, request, reply)
        except NotImplementedError as error:
            return reply.add("skip", str(error))
        except (ir.MLIRError, ValueError, RuntimeError) as error:
            return reply.add(*outcome_of(error))
        reply.add("tfl", model)
    if runs_kernels(request):
        execute(model, gives_floats, request, reply)
    return None


def main() -> None:
    if sys.argv[1] not in FORMATS:
        sys.exit(f"--set format takes {', '.join(FORMATS)}")
    driver.CONTEXT.attach_diagnostic_handler(note_diagnostic)
    # LiteRT loads its dialects and kernels on first use, which each fork would do again.
    driver.run_passes(module := driver.parse(TRIVIAL))
    driver.load(driver.export(module), "reference")
    greeting = [
        ("version", importlib.metadata.version("litert-converter")),
        *FORMATS[sys.argv[1]],
        ("batch", "32"),
        ("executes", ""),
        ("verifies", ""),
        ("types", "f32,s32,pred"),
        ("option", "kernels=" + "|".join(driver.KERNELS)),
        ("values", "kernels=" + "|".join(driver.KERNELS)),
        ("option", "optimize=true"),
        ("values", "optimize=true|false"),
        allow("approximate-functions", ["execute"], "XNNPACK's src/f32-vunary and Eigen"),
    ]
    serve_in_forks(handle, greeting, is_harmless=lambda request: not runs_kernels(request))


if __name__ == "__main__":
    main()
