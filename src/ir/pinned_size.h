// The failure of a rewrite that fixes an input's open size.

#ifndef MISFOLD_IR_PINNED_SIZE_H_
#define MISFOLD_IR_PINNED_SIZE_H_

#include "absl/strings/string_view.h"

namespace misfold {

// A part of its message, and the gist of its symptom. Any op that broadcasts
// can show it, so its id uses no op.
inline constexpr absl::string_view kPinnedSize = "must now have size";

}  // namespace misfold

#endif  // MISFOLD_IR_PINNED_SIZE_H_
