// Lets a search that asks for one graph after another use a target that is only
// quick on batches.

#ifndef MISFOLD_TARGETS_LOOKAHEAD_H_
#define MISFOLD_TARGETS_LOOKAHEAD_H_

#include "absl/functional/function_ref.h"
#include "targets/target.h"

namespace misfold {

// Whether that pays for graphs that fail in this stage.
inline bool GainsFromLookahead(const TargetInfo& target,
                               absl::string_view stage) {
  return target.costs.build > 0 && stage == kExecutionStage;
}

// Calls `search` again and again. A new request is only noted, and answered as
// skipped, so the search goes on to what it would ask next. The noted requests
// are then run as one batch. The last call gets only real answers.
absl::Status SearchWithLookahead(
    Target& target, absl::FunctionRef<absl::Status(Target&)> search);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_LOOKAHEAD_H_
