// Reduces a failure that shows only in execution, where building the code of
// one candidate takes as long as running the passes on dozens.

#ifndef MISFOLD_REDUCE_EXECUTIONS_H_
#define MISFOLD_REDUCE_EXECUTIONS_H_

#include "absl/functional/function_ref.h"
#include "reduce/reducer.h"

namespace misfold {

// A reduction that tries one candidate after another.
using Reduction = absl::FunctionRef<absl::StatusOr<CheckedCase>(
    Target&, CheckedCase, const ReduceHooks&)>;

// Builds no code if the failure needs none, and else many candidates at once.
absl::StatusOr<CheckedCase> ReduceExecution(Target& target, CheckedCase checked,
                                            const ReduceHooks& hooks,
                                            Reduction reduce);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_EXECUTIONS_H_
