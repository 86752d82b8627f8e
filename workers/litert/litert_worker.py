"""The worker of the target `litert`: the converter's passes, its quantizer, and the kernels."""

import importlib.metadata
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import driver
from arrays import decode, encode
from batch_forks import serve_in_forks
from litert_converter.mlir import ir
from misfold_worker import Reply, Request, allow

FORMATS = {
    "both": [("format", "stablehlo"), ("other-format", "tfl")],
    "stablehlo": [("format", "stablehlo")],
    "tfl": [("format", "tfl")],
}
# What comes before the first of these passes is the stage `import`.
FIRST_OPTIMIZING = re.compile(r"tfl-(push-transpose|optimize$|optimize-batch)")
# A kernel that stops with one of these lacks a type, or was given what has no result.
REFUSES = re.compile(r"(?i)support|implement|Division by 0|div\.cc")
TRIVIAL = "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }"

# What MLIR has reported since the request began.
diagnostics: list[str] = []


def note_diagnostic(diagnostic: Any) -> bool:
    if diagnostic.severity == ir.DiagnosticSeverity.ERROR:
        diagnostics.append(diagnostic.message)
    return True


def reason_of(error: Exception) -> str:
    return " ".join((diagnostics[0] if diagnostics else str(error)).split())[:300]


def dumped_passes(folder: str) -> Iterator[tuple[str, str]]:
    """The name of each pass that changed the module, and the module after it."""

    def position(path: Path) -> list[int]:
        return [int(number) for number in re.findall(r"(?<![^_])(\d+)_", path.name)]

    for path in sorted(Path(folder).rglob("*.mlir"), key=position):
        # MHLO spells the ops that the converter uses as StableHLO does.
        yield path.stem.rpartition("_")[2], re.sub(r'(?<=["#])mhlo\b', "stablehlo", path.read_text())


def stage_of(name: str, stage: str) -> str:
    if "quantize" in name and name.startswith("tfl-"):
        return "quantize"
    return "optimize" if stage == "import" and FIRST_OPTIMIZING.match(name) else stage


def run_traced_passes(module: Any, reply: Reply) -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            driver.run_passes(module, folder)
        finally:
            stage, first_unseen = "import", ""
            for name, text in dumped_passes(folder):
                stage = stage_of(name, stage)
                # misfold lacks TensorFlow's ops, so the passes that have them count as one.
                if '"tf.' in text:
                    first_unseen = first_unseen or f"{name}.."
                    continue
                reply.add("stage", stage)
                reply.add("pass", first_unseen + name)
                first_unseen = ""
                reply.add("tfl" if '"tfl.' in text else "graph", text)


def convert(module: Any, request: Request, reply: Reply) -> bytes:
    if request.options.get("optimize") != "false":
        reply.add("stage", "convert")
        if request.trace:
            run_traced_passes(module, reply)
        else:
            driver.run_passes(module)
    reply.add("stage", "export")
    return driver.export(module)


def execute(model: bytes, gives_floats: list[bool], request: Request, reply: Reply) -> None:
    reply.add("stage", "execute")
    try:
        interpreter = driver.load(model, request.options.get("kernels", "xnnpack"))
    except (RuntimeError, ValueError) as error:
        return reply.add("skip", f"LiteRT has no kernel for it: {reason_of(error)}")
    try:
        results = [
            driver.invoke(interpreter, [decode(*tensor) for tensor in inputs], gives_floats)
            for inputs in request.inputs
        ]
    except RuntimeError as error:
        if REFUSES.search(str(error)):
            return reply.add("skip", f"a kernel of LiteRT refuses it: {reason_of(error)}")
        return reply.add("invalid-output", f"a kernel stops\nCaused by {reason_of(error)}")
    return reply.add_outputs([encode(output) for output in outputs] for outputs in results)


def handle(request: Request, reply: Reply) -> None:
    diagnostics.clear()
    model, gives_floats = request.model, []
    if model[4:8] != b"TFL3":
        reply.add("stage", "import")
        try:
            module = driver.parse(request.graph or model.decode())
            gives_floats = driver.float_results(module)
            model = convert(module, request, reply)
        except (ir.MLIRError, ValueError, RuntimeError) as error:
            return reply.add("skip", f"LiteRT cannot convert it: {reason_of(error)}")
        reply.add("tfl", model)
    if request.until in ("", "execute"):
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
        allow("unseen-rewrites", ["execute"], "XNNPACK's src/subgraph.c"),
    ]
    serve_in_forks(handle, greeting)


if __name__ == "__main__":
    main()
