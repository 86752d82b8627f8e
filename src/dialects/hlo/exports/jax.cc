// A Python script that needs only JAX.

#include "dialects/hlo/exports/exports.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "export/python.h"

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

$DATA

backend = jax.extend.backend.get_backend()
options = jax.extend.backend.get_compile_options(num_replicas=1, num_partitions=1)
executable = backend.compile_and_load(MODULE, backend.local_devices()[:1], options)
outputs = executable.execute([jax.device_put(x) for x in INPUTS])
label = f"jax {jax.__version__}"

$CHECK)python";

}  // namespace

absl::StatusOr<Exported> ExportJax(const Reproducer& reproducer) {
  const std::string caveat = PipelineCaveat(reproducer.finding);
  return Exported{
      PythonScript(
          kJaxScript, reproducer, {caveat},
          {{"$MODULE", InTripleQuotes(stablehlo::ModuleOf(reproducer.graph))}}),
      caveat};
}

}  // namespace misfold
