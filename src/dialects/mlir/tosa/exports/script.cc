#include "dialects/mlir/tosa/exports/script.h"

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialects/mlir/exports/pass_flag.h"
#include "dialects/mlir/tosa/text.h"
#include "export/python.h"
#include "support/json_value.h"
#include "support/status.h"

namespace misfold {
namespace {

// The target has no Python environment, so this does without NumPy.
constexpr absl::string_view kTosaScript = R"python(#!/usr/bin/env python3
$COMMENT
"""Exits with status 1 while MLIR gets this function wrong, and with 125 if it cannot tell.

The argument is the mlir-opt to test. The mlir-runner beside it runs the function.
"""

import itertools
import shutil
import struct
import subprocess
import sys
from math import inf, nan
from pathlib import Path

MODULE = """
$MODULE"""
PASS = $PASS

# The element type, the shape, and the elements in row-major order.
INPUTS = [
$INPUTS]
RESULT_TYPES = [$TYPES]

$EXPECTATIONS

LOWERING = """builtin.module(
func.func(tosa-to-linalg-named, tosa-to-linalg, tosa-to-arith{include-apply-rescale}, tosa-to-tensor),
one-shot-bufferize{bufferize-function-boundaries}, func.func(convert-linalg-to-loops),
expand-strided-metadata, lower-affine, convert-scf-to-cf, convert-math-to-funcs, convert-math-to-llvm,
convert-math-to-libm, convert-to-llvm, reconcile-unrealized-casts)"""
OPT = Path(shutil.which(sys.argv[1] if sys.argv[1:] else "mlir-opt") or "mlir-opt").resolve()


def tool(path, *flags, text):
    return subprocess.run([path, *flags], input=text, capture_output=True, text=True)


def tensor(element, shape):
    return "tensor<" + "x".join([*map(str, shape), element]) + ">"


def caller():
    """Calls the function on INPUTS, and prints each element of its results."""
    lines = []

    def emit(op):
        lines.append(f"%v{len(lines)} = {op}")
        return f"%v{len(lines) - 1}"

    def scalar(element, x):
        if element[0] == "i":
            return emit(f"arith.constant {int(x)} : {element}")
        wide = emit(f"arith.constant 0x{struct.pack('>d', x).hex()} : f64")
        return emit(f"arith.truncf {wide} : f64 to {element}")

    takes = [tensor(element, shape) for element, shape, _ in INPUTS]
    gives = [tensor(element, shape) for element, (shape, _) in zip(RESULT_TYPES, EXPECTED)]
    arguments = [
        emit(f"tensor.from_elements {', '.join(scalar(element, x) for x in values)} : {kind}")
        for (element, _, values), kind in zip(INPUTS, takes)
    ]
    lines.append(f"%y:{len(gives)} = func.call @main({', '.join(arguments)}) : ({', '.join(takes)}) -> ({', '.join(gives)})")
    for k, (element, (shape, _)) in enumerate(zip(RESULT_TYPES, EXPECTED)):
        widen, wide = ("extf", "f64") if element[0] != "i" else ("extui" if element == "i1" else "extsi", "i64")
        for index in itertools.product(*map(range, shape)):
            x = emit(f"tensor.extract %y#{k}[{', '.join(scalar('index', i) for i in index)}] : {gives[k]}")
            x = x if element == wide else emit(f"arith.{widen} {x} : {element} to {wide}")
            form = emit(f"llvm.mlir.addressof @{wide} : !llvm.ptr")
            emit(f"llvm.call @printf({form}, {x}) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, {wide}) -> i32")
    return "\n".join([
        "llvm.func @printf(!llvm.ptr, ...) -> i32",
        r'llvm.mlir.global internal constant @i64("%lld \00")',
        r'llvm.mlir.global internal constant @f64("%.17g \00")',
        "func.func @run() {", *lines, "return }",
    ])


def problems_of(module):
    """Returns None, and says why, if the module cannot be run."""
    inside = module[module.index("{") + 1 : module.rindex("}")]
    run = tool(OPT, "--pass-pipeline=" + "".join(LOWERING.split()), text=inside + caller())
    if run.returncode == 0:
        helpers = [f"--shared-libs={path}" for path in OPT.parents[1].glob("lib/libmlir_c_runner_utils.so*")]
        run = tool(OPT.with_name("mlir-runner"), "-e=run", "--entry-point-result=void", *helpers[:1], text=run.stdout)
    if run.returncode != 0:
        return print("cannot run it:", run.stderr.partition("\n")[0])
    printed, problems = iter(run.stdout.split()), []
    for k, (element, (shape, elements)) in enumerate(zip(RESULT_TYPES, EXPECTED)):
        for index, allowed in zip(itertools.product(*map(range, shape)), elements):
            value = (int if element[0] == "i" else float)(next(printed))
            if not is_allowed(value, allowed):
                problems.append(f"output {k} at {list(index)}: expected {allowed}, got {value}")
    return problems


if not (OPT.exists() and OPT.with_name("mlir-runner").exists()):
    print("Give the path of an mlir-opt that has mlir-runner beside it.")
    sys.exit(125)
parsed = tool(OPT, text=MODULE)
if parsed.returncode != 0:
    print(parsed.stderr)
    sys.exit(125)
rewritten = tool(OPT, PASS, text=MODULE)
if rewritten.returncode != 0:
    sys.exit(f"mlir-opt {PASS} ends with status {rewritten.returncode}:\n" + "\n".join(rewritten.stderr.splitlines()[:4]))
# The lowering also folds, so a faulty fold can show without the pass.
for label, module in (("only lowered", parsed.stdout), (f"after {PASS}", rewritten.stdout)):
    problems = problems_of(module)
    if problems is not None:
        print(f"{label}:", "; ".join(problems[:4]) or "correct")
sys.exit(125 if problems is None else 1 if problems else 0)
)python";

std::string QuotedElementType(const Tensor& tensor) {
  const DType type = tensor.type();
  if (IsFloat(type)) return absl::StrCat("\"", TypeName(type), "\"");
  return absl::StrCat("\"i", type == DType::kPred ? 1 : BitWidth(type), "\"");
}

std::string TosaInput(const Tensor& input) {
  const std::string elements = absl::StrJoin(
      input.elements(), ", ", [&](std::string* out, const Element& x) {
        *out += PythonElement(input.type(), x);
      });
  return absl::StrCat("    (", QuotedElementType(input), ", [",
                      absl::StrJoin(input.dims(), ", "), "], [", elements,
                      "]),\n");
}

}  // namespace

absl::StatusOr<Exported> ExportTosaScript(const Reproducer& reproducer) {
  const Finding& finding = reproducer.finding;
  MISFOLD_ASSIGN_OR_RETURN(
      std::string module,
      tosa::TextOf(finding.before ? *finding.before : finding.graph));
  if (finding.target == "tosa@21") module = tosa::WithEnumsAsStrings(module);
  std::string inputs;
  for (const Tensor& input : reproducer.inputs) inputs += TosaInput(input);
  const std::string types = absl::StrJoin(
      reproducer.expected, ", ", [](std::string* out, const Tensor& output) {
        *out += QuotedElementType(output);
      });
  const std::optional<std::string> flag =
      absl::StartsWith(finding.target, "tosa") ? PassFlagOf(finding)
                                               : std::nullopt;
  const std::string caveat =
      flag ? ""
           : "The case names no known pass of mlir-opt; put yours in PASS.";
  return Exported{
      .text = PythonScript(
          kTosaScript, reproducer, {caveat},
          {{"$MODULE", InTripleQuotes(module)},
           {"$PASS", JsonValue(flag.value_or("--canonicalize")).Line()},
           {"$INPUTS", inputs},
           {"$TYPES", types}}),
      .caveat = caveat,
      .has_placeholder = !flag};
}

}  // namespace misfold
