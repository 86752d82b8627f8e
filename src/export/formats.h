// The writer of each export format. All but those for ONNX and lit take a
// finding of any dialect.

#ifndef MISFOLD_EXPORT_FORMATS_H_
#define MISFOLD_EXPORT_FORMATS_H_

#include "export/reproducer.h"

namespace misfold {

absl::StatusOr<Exported> ExportHlo(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportStableHlo(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportGtest(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportOnnx(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportOnnxText(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportLit(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportIssue(const Reproducer& reproducer);

// Why XLA's pipeline, as JAX and run_hlo_module run it, may not show the bug.
std::string PipelineCaveat(const Finding& finding);

// The reproducer.py of the finding's product, or of one that stands in for it
// with a script of this format.
absl::StatusOr<Exported> ExportScript(const Reproducer& reproducer,
                                      absl::string_view format,
                                      std::string caveat = "");

}  // namespace misfold

#endif  // MISFOLD_EXPORT_FORMATS_H_
