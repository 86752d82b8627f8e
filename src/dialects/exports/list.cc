// The exports of the dialects that are built in. They need findings and
// reports, so they are compiled with export/, above the rest of their dialects.

#include "dialects/hlo/exports/exports.h"
#include "dialects/mlir/exports/lit.h"
#include "dialects/mlir/stablehlo/exports/iree.h"
#include "dialects/onnx/exports/exports.h"

namespace misfold {

std::vector<ExportFormat> DialectExports() {
  return {{"hlo", ExportHlo},       {"stablehlo", ExportStableHlo},
          {"jax", ExportJax},       {"gtest", ExportGtest},
          {"onnx", ExportOnnx},     {"onnxtxt", ExportOnnxText},
          {"python", ExportPython}, {"iree", ExportIree},
          {"lit", ExportLit}};
}

}  // namespace misfold
