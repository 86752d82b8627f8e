// What every export is made from.

#ifndef MISFOLD_EXPORT_REPRODUCER_H_
#define MISFOLD_EXPORT_REPRODUCER_H_

#include "export/export.h"

namespace misfold {

struct Reproducer {
  static absl::StatusOr<Reproducer> Of(const Finding& finding);

  // Whether an export can hold an optimizer to this output element.
  bool IsChecked(const Element& x) const;
  // The finding in a few lines, each behind `marker`, as a comment.
  std::string Comment(absl::string_view marker,
                      const std::vector<std::string>& more_lines = {}) const;

  const Finding& finding;
  // In core ops, with no tuple among its parameters.
  Graph graph;
  Tensors inputs;
  // With their enclosures.
  Tensors expected;
};

// Why XLA's pipeline, as JAX and run_hlo_module run it, may not show the bug.
std::string PipelineCaveat(const Finding& finding);

absl::StatusOr<Exported> ExportHlo(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportJax(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportGtest(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportOnnx(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportOnnxText(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportPython(const Reproducer& reproducer);
absl::StatusOr<Exported> ExportIssue(const Reproducer& reproducer);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_REPRODUCER_H_
