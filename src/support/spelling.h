// Helps with a mistyped word.

#ifndef MISFOLD_SUPPORT_SPELLING_H_
#define MISFOLD_SUPPORT_SPELLING_H_

#include <string>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace misfold {

// "; the nearest is 'batch'", to end a message with. Empty if `valid` is.
std::string NearestWordHint(absl::string_view word,
                            absl::Span<const std::string> valid);

}  // namespace misfold

#endif  // MISFOLD_SUPPORT_SPELLING_H_
