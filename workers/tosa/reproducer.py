"""Exits with status 1 while MLIR gets this function wrong, and with 125 if it cannot tell.

The argument is the mlir-opt to test. The mlir-runner beside it runs the function.
"""

import itertools
import math
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import finding
from comparison import compare

MODULE = finding.TOSA_MODULE
PASS = finding.MLIR_PASS
# The element type, the shape, and the elements in row-major order.
INPUTS = finding.MLIR_INPUTS
RESULT_TYPES = finding.MLIR_RESULT_TYPES
EXPECTED = finding.EXPECTED

RESULTS = [(element, shape) for element, (shape, _) in zip(RESULT_TYPES, EXPECTED, strict=True)]
LOWERING = """builtin.module(
func.func(tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith{include-apply-rescale},
tosa-to-tensor),
one-shot-bufferize{bufferize-function-boundaries}, func.func(convert-linalg-to-loops),
expand-strided-metadata, lower-affine, convert-scf-to-cf, convert-math-to-funcs,
convert-math-to-llvm, convert-math-to-libm, convert-to-llvm, reconcile-unrealized-casts)"""
OPT = Path(shutil.which(sys.argv[1] if sys.argv[1:] else "mlir-opt") or "mlir-opt").resolve()
RUNNER = OPT.with_name("mlir-runner")


def tool(path: Path, *flags: str, text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([path, *flags], input=text, capture_output=True, text=True, check=False)


def tensor(element: str, shape: Iterable[int]) -> str:
    return "tensor<" + "x".join([*map(str, shape), element]) + ">"


def caller() -> str:
    """Calls the function on INPUTS, and prints each element of its results."""
    lines: list[str] = []

    def emit(op: str) -> str:
        lines.append(f"%v{len(lines)} = {op}")
        return f"%v{len(lines) - 1}"

    def scalar(element: str, x: float) -> str:
        if element[0] == "i":
            return emit(f"arith.constant {int(x)} : {element}")
        wide = emit(f"arith.constant 0x{struct.pack('>d', x).hex()} : f64")
        return emit(f"arith.truncf {wide} : f64 to {element}")

    vararg = "vararg(!llvm.func<i32 (ptr, ...)>)"
    takes = [tensor(element, shape) for element, shape, _ in INPUTS]
    gives = [tensor(element, shape) for element, shape in RESULTS]
    arguments = [
        emit(f"tensor.from_elements {', '.join(scalar(element, x) for x in values)} : {kind}")
        for (element, _, values), kind in zip(INPUTS, takes, strict=True)
    ]
    signature = f"({', '.join(takes)}) -> ({', '.join(gives)})"
    lines.append(f"%y:{len(gives)} = func.call @main({', '.join(arguments)}) : {signature}")
    for k, (element, shape) in enumerate(RESULTS):
        wide = "i64" if element[0] == "i" else "f64"
        widen = "extf" if wide == "f64" else "extui" if element == "i1" else "extsi"
        for index in itertools.product(*map(range, shape)):
            place = ", ".join(scalar("index", i) for i in index)
            x = emit(f"tensor.extract %y#{k}[{place}] : {gives[k]}")
            x = x if element == wide else emit(f"arith.{widen} {x} : {element} to {wide}")
            form = emit(f"llvm.mlir.addressof @{wide} : !llvm.ptr")
            emit(f"llvm.call @printf({form}, {x}) {vararg} : (!llvm.ptr, {wide}) -> i32")
    return r"""llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global internal constant @i64("%lld \00")
llvm.mlir.global internal constant @f64("%.17g \00")
""" + "\n".join(["func.func @run() {", *lines, "return }"])


def judge(label: str, module: str) -> int:
    """Gives 125, and says why, if the module cannot be run."""
    inside = module[module.index("{") + 1 : module.rindex("}")]
    run = tool(OPT, "--pass-pipeline=" + "".join(LOWERING.split()), text=inside + caller())
    if run.returncode == 0:
        helpers = OPT.parents[1].glob("lib/libmlir_c_runner_utils.so*")
        flags = [f"--shared-libs={path}" for path in helpers][:1]
        run = tool(RUNNER, "-e=run", "--entry-point-result=void", *flags, text=run.stdout)
    if run.returncode != 0:
        print("cannot run it:", run.stderr.partition("\n")[0])
        return 125
    printed, outputs = iter(run.stdout.split()), []
    for element, shape in RESULTS:
        words = itertools.islice(printed, math.prod(shape))
        outputs.append((shape, [int(x) if element[0] == "i" else float(x) for x in words]))
    return compare(label, outputs, EXPECTED)


if not (OPT.exists() and RUNNER.exists()):
    print("Give the path of an mlir-opt that has mlir-runner beside it.")
    sys.exit(125)
parsed = tool(OPT, text=MODULE)
if parsed.returncode != 0:
    print(parsed.stderr)
    sys.exit(125)
rewritten = tool(OPT, PASS, text=MODULE)
if rewritten.returncode != 0:
    errors = "\n".join(rewritten.stderr.splitlines()[:4])
    sys.exit(f"mlir-opt {PASS} ends with status {rewritten.returncode}:\n{errors}")
# The lowering also folds, so a faulty fold can show without the pass.
judge("only lowered", parsed.stdout)
sys.exit(judge(f"after {PASS}", rewritten.stdout))
