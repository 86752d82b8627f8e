// What every export is made from.

#ifndef MISFOLD_EXPORT_REPRODUCER_H_
#define MISFOLD_EXPORT_REPRODUCER_H_

#include "export/export.h"

namespace misfold {

struct Reproducer {
  static absl::StatusOr<Reproducer> Of(const Finding& finding);

  // Whether an exported test should check this output element.
  bool IsChecked(const Element& x) const;
  // The finding in a few lines, each behind `marker`, as a comment.
  std::string Comment(absl::string_view marker,
                      const std::vector<std::string>& more_lines = {}) const;

  const Finding& finding;
  // The finding's graph, lowered to core ops. No parameter is a tuple.
  Graph graph;
  Tensors inputs;
  // The reference outputs, with their enclosures.
  Tensors expected;
};

// As Export, for a finding that is fit to publish (export/publication.h).
absl::StatusOr<Exported> WriteExport(const Finding& finding,
                                     absl::string_view format);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_REPRODUCER_H_
