// Test-case reduction: shrinks a failing case while it keeps its symptom.

#ifndef MISFOLD_REDUCE_REDUCER_H_
#define MISFOLD_REDUCE_REDUCER_H_

#include <functional>

#include "check/checked_case.h"

namespace misfold {

struct ReduceHooks {
  // Called with each smaller case.
  std::function<absl::Status(const CheckedCase&)> improved;
  // Called when a candidate fails with a different symptom, once for each such
  // symptom.
  std::function<void(const CheckedCase&)> met_other;
  // When it returns true, reduction ends with the best so far.
  std::function<bool()> should_stop;
  // If set, a candidate must pass this test as well as keep the symptom.
  std::function<absl::StatusOr<bool>(const CheckedCase&)> keeps_defect;
};

enum class Depth {
  // Removes only options and whole operations.
  kCoarse,
  // Also shrinks shapes, attributes, types and inputs, and keeps the fewest
  // options.
  kFull,
  // Also sets any option of the target that allows a smaller graph. Different
  // cases of one defect then tend to reach the same graph, so the id is made
  // from this one.
  kEssence,
  // As kFull, and if the failure needs the case's own file, edits that. The
  // other depths do so only for a large model, so that a small one, such as a
  // motif, has the id that baselines know it by.
  kFile,
};

absl::StatusOr<CheckedCase> Reduce(Target& target, CheckedCase checked,
                                   Depth depth, const ReduceHooks& hooks = {});

}  // namespace misfold

#endif  // MISFOLD_REDUCE_REDUCER_H_
