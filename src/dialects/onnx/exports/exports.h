// Reproducers for the maintainers of ONNX's tools.

#ifndef MISFOLD_DIALECTS_ONNX_EXPORTS_EXPORTS_H_
#define MISFOLD_DIALECTS_ONNX_EXPORTS_EXPORTS_H_

#include "export/reproducer.h"

namespace misfold {

absl::StatusOr<Exported> ExportOnnx(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportOnnxText(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportPython(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_EXPORTS_EXPORTS_H_
