#include "dialects/onnx/model.h"
#include "dialects/onnx/writer.h"
#include "export/formats.h"
#include "support/status.h"

namespace misfold {

absl::StatusOr<Exported> ExportOnnx(const Reproducer& reproducer) {
  MISFOLD_ASSIGN_OR_RETURN(std::string bytes,
                           WriteOnnx(reproducer.finding.graph));
  return Exported{std::move(bytes)};
}

absl::StatusOr<Exported> ExportOnnxText(const Reproducer& reproducer) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string text,
                           WriteOnnxText(reproducer.finding.graph));
  const bool reads_back = OnnxModel::ParseText(text, "").ok();
  return Exported{reproducer.Comment("#") + text,
                  reads_back
                      ? ""
                      : "Older parsers of ONNX's text, misfold's among them, "
                        "cannot read this model; use --format onnx."};
}

}  // namespace misfold
