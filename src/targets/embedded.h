// The workers' sources and set-up scripts. They are compiled into misfold, so
// that it needs no checkout, and a worker always matches the misfold that runs
// it.

#ifndef MISFOLD_TARGETS_EMBEDDED_H_
#define MISFOLD_TARGETS_EMBEDDED_H_

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace misfold {

struct EmbeddedFile {
  // From the folder that was embedded.
  absl::string_view path;
  absl::string_view text;
};

absl::Span<const EmbeddedFile> EmbeddedFiles();

}  // namespace misfold

#endif  // MISFOLD_TARGETS_EMBEDDED_H_
