#include "dialects/mlir/stablehlo/exports/iree.h"

#include "dialects/mlir/stablehlo/writer.h"
#include "export/python.h"
#include "interp/approximations.h"
#include "interp/interpreter.h"

namespace misfold {
namespace {

constexpr absl::string_view kIreeScript = R"python(#!/usr/bin/env python3
$COMMENT
"""Exits with status 1 while IREE gets this program wrong. It needs iree-base-compiler and iree-base-runtime."""

import subprocess
import sys
import tempfile
from math import inf, nan
from pathlib import Path

import ml_dtypes as jnp
import numpy as np

MODULE = """
$MODULE"""

$DATA

TYPES = {"pred": np.bool_, "bf16": jnp.bfloat16}
tools = Path(sys.executable).parent
with tempfile.TemporaryDirectory() as folder:
    flags = "$FLAGS".split()
    subprocess.run([tools / "iree-compile", *flags, "-", "-o", f"{folder}/m.vmfb"], input=MODULE.encode(), check=True)
    flags = ["--device=local-sync", "--function=main", f"--module={folder}/m.vmfb"]
    for k, x in enumerate(INPUTS):
        Path(f"{folder}/in{k}.bin").write_bytes(x.tobytes())
        element = "i1" if x.dtype == bool else {"f": "f", "V": "bf"}.get(x.dtype.kind, "i") + str(8 * x.itemsize)
        flags.append("--input=" + "x".join([*map(str, x.shape), element]) + (f"=@{folder}/in{k}.bin" if x.size else "="))
    flags += [f"--output=@{folder}/out{k}.bin" for k in range(len(EXPECTED))]
    subprocess.run([tools / "iree-run-module", *flags], check=True)
    outputs = []
    for k, (name, (shape, _)) in enumerate(zip([$TYPES], EXPECTED)):
        dtype = TYPES.get(name) or {"s": "int", "u": "uint", "f": "float"}[name[0]] + name[1:]
        outputs.append(np.fromfile(f"{folder}/out{k}.bin", dtype).reshape(shape))
label = "IREE"

$CHECK)python";

}  // namespace

absl::StatusOr<Exported> ExportIree(const Reproducer& reproducer) {
  // The script must pass once the bug is fixed, so it has the target's
  // allowance.
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Tensors> results,
      EvaluateOnEach(reproducer.graph, {reproducer.inputs}, {},
                     {std::string(kApproximateFunctions)}));
  Reproducer lenient = reproducer;
  lenient.expected = std::move(results[0]);
  std::string types;
  for (const Tensor& output : lenient.expected)
    absl::StrAppend(&types, types.empty() ? "\"" : ", \"",
                    TypeName(output.type()), "\"");
  const std::string caveat =
      reproducer.finding.options.contains("pipeline")
          ? "The bug needs an order of passes that iree-compile may not have."
          : "";
  return Exported{
      PythonScript(
          kIreeScript, lenient, {caveat},
          {{"$MODULE", InTripleQuotes(stablehlo::ModuleOf(reproducer.graph))},
           {"$TYPES", types},
           {"$FLAGS", std::string(kIreeCompileFlags)}}),
      caveat};
}

}  // namespace misfold
