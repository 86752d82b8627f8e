// A Python script that needs only JAX.

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "export/reproducer.h"
#include "export/stablehlo.h"
#include "value/enclosure.h"
#include "value/text.h"

namespace misfold {
namespace {

constexpr absl::string_view kJaxScript = R"python(#!/usr/bin/env python3
$COMMENT
"""Exits with status 1 while XLA gets this program wrong."""

import sys
from math import inf, nan

import jax
import jax.extend
import jax.numpy as jnp
import numpy as np

jax.config.update("jax_enable_x64", True)

MODULE = """
$MODULE"""

INPUTS = [
$INPUTS]

# For each output, its shape and its elements in row-major order: the right
# value, the (lowest, highest) that rounding allows, or None where any will do.
EXPECTED = [
$EXPECTED]


def is_allowed(value, allowed):
    if isinstance(allowed, tuple):
        return allowed[0] <= value <= allowed[1]
    return allowed is None or $EQUALITY


backend = jax.extend.backend.get_backend()
options = jax.extend.backend.get_compile_options(num_replicas=1, num_partitions=1)
executable = backend.compile_and_load(MODULE, backend.local_devices()[:1], options)
outputs = executable.execute([jax.device_put(x) for x in INPUTS])

problems = []
for number, (output, (shape, elements)) in enumerate(zip(map(np.asarray, outputs), EXPECTED)):
    if output.shape != shape:
        problems.append(f"output {number}: expected shape {shape}, got {output.shape}")
        continue
    for index, allowed in zip(np.ndindex(shape), elements):
        value = output.item(index)
        if not is_allowed(value, allowed):
            problems.append(f"output {number} at {list(index)}: expected {allowed}, got {value}")
print(f"jax {jax.__version__}:", "; ".join(problems) or "correct")
sys.exit(1 if problems else 0)
)python";

std::string PythonReal(double value) {
  const std::string text = ElementText(DType::kF64, Element::Real(value));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string PythonElement(DType type, const Element& x) {
  if (type == DType::kPred) return x.bits != 0 ? "True" : "False";
  return IsFloat(type) ? PythonReal(x.real()) : ElementText(type, x);
}

std::string PythonShape(const Ints& dims) {
  return absl::StrCat("(", absl::StrJoin(dims, ", "),
                      dims.size() == 1 ? ",)" : ")");
}

std::string PythonType(DType type) {
  if (type == DType::kPred) return "np.bool_";
  if (type == DType::kBF16) return "jnp.bfloat16";
  const char* integer_kind = IsSigned(type) ? "int" : "uint";
  return absl::StrCat("np.", IsFloat(type) ? "float" : integer_kind,
                      BitWidth(type));
}

std::string PythonInput(const Tensor& input) {
  return absl::StrCat(
      "    np.array(", TensorText(input, {.element = PythonElement}), ", ",
      PythonType(input.type()), ")",
      input.size() == 0
          ? absl::StrCat(".reshape(", PythonShape(input.dims()), ")")
          : "",
      ",\n");
}

std::string PythonExpectation(const Reproducer& reproducer,
                              const Tensor& output) {
  const std::string elements = absl::StrJoin(
      output.elements(), ", ", [&](std::string* out, const Element& x) {
        if (!reproducer.IsChecked(x)) {
          *out += "None";
        } else {
          *out += x.exact() ? PythonElement(output.type(), x)
                            : absl::StrCat("(", PythonReal(x.lo), ", ",
                                           PythonReal(x.hi), ")");
        }
      });
  return absl::StrCat("    (", PythonShape(output.dims()), ", [", elements,
                      "]),\n");
}

}  // namespace

absl::StatusOr<Exported> ExportJax(const Reproducer& reproducer) {
  const std::string module = PrintStableHlo(reproducer.graph);
  std::string inputs;
  for (const Tensor& input : reproducer.inputs) inputs += PythonInput(input);
  std::string expected;
  for (const Tensor& output : reproducer.expected)
    expected += PythonExpectation(reproducer, output);
  const std::string caveat = PipelineCaveat(reproducer.finding);
  // Only a finding about special values minds NaNs and the sign of zero.
  const char* equality =
      reproducer.finding.verdict.kind == Kind::kFloatSpecial
          ? "repr(value) == repr(allowed)"
          : "value == allowed or (value != value and allowed != allowed)";
  return Exported{
      absl::StrReplaceAll(kJaxScript,
                          {{"$COMMENT\n", reproducer.Comment("#", {caveat})},
                           {"$MODULE", module},
                           {"$INPUTS", inputs},
                           {"$EXPECTED", expected},
                           {"$EQUALITY", equality}}),
      caveat};
}

}  // namespace misfold
