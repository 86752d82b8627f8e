// The exports of the dialects that are built in. They need findings and
// reports, so they are compiled with export/, above the rest of their dialects.

#include "dialects/aten/dialect.h"
#include "dialects/aten/exports/script.h"
#include "dialects/hlo/exports/exports.h"
#include "dialects/mlir/exports/lit.h"
#include "dialects/mlir/stablehlo/exports/iree.h"
#include "dialects/mlir/tosa/dialect.h"
#include "dialects/mlir/tosa/exports/script.h"
#include "dialects/onnx/exports/exports.h"

namespace misfold {
namespace {

absl::StatusOr<Exported> ExportPythonOfDialect(const Reproducer& reproducer) {
  const Dialect* dialect = reproducer.finding.graph.dialect;
  if (dialect == &AtenDialect()) return ExportTorchScript(reproducer);
  if (dialect == &TosaDialect()) return ExportTosaScript(reproducer);
  return ExportPython(reproducer);
}

}  // namespace

std::vector<ExportFormat> DialectExports() {
  return {{"hlo", ExportHlo},
          {"stablehlo", ExportStableHlo},
          {"jax", ExportJax},
          {"gtest", ExportGtest},
          {"onnx", ExportOnnx},
          {"onnxtxt", ExportOnnxText},
          {"python", ExportPythonOfDialect},
          {"iree", ExportIree},
          {"lit", ExportLit}};
}

}  // namespace misfold
