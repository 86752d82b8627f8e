// A finding as it may be shown to anyone. Every export starts from this, so no
// format has to know what is private.

#ifndef MISFOLD_EXPORT_PUBLICATION_H_
#define MISFOLD_EXPORT_PUBLICATION_H_

#include "export/export.h"

namespace misfold {

struct Publication {
  static absl::StatusOr<Publication> Of(Finding finding, Weights weights);

  absl::StatusOr<Exported> WithCaveat(absl::StatusOr<Exported> exported) const;

  // It has no metadata, no folders of the user's, and no control characters.
  Finding finding;
  // Set if something was left out that the failure may need.
  std::string caveat;
};

// Keeps only names that are safe in any language, also those of bodies.
void MakeNamesPlain(Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_EXPORT_PUBLICATION_H_
