// The JSON files and cases of reproducers/, which are compiled into the
// program.

#ifndef MISFOLD_FINDINGS_REPRODUCERS_H_
#define MISFOLD_FINDINGS_REPRODUCERS_H_

#include "targets/embedded.h"

namespace misfold {

// Each path is ID/FILE.
absl::Span<const EmbeddedFile> EmbeddedReproducers();

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_REPRODUCERS_H_
