// For a target whose execution costs hundreds of times as much as its passes.

#ifndef MISFOLD_TARGETS_SAMPLED_EXECUTION_H_
#define MISFOLD_TARGETS_SAMPLED_EXECUTION_H_

#include <algorithm>

#include "targets/options.h"

namespace misfold {

inline bool SamplesExecution(const TargetInfo& target) {
  return target.costs.execution > 1 && !target.executes_with.empty();
}

// Leaves the user's own choice as it is.
inline void AskForExecution(const TargetInfo& target, Options& options) {
  if (SamplesExecution(target)) options.emplace(target.executes_with, "true");
}

inline bool ExecutesAll(const TargetInfo& target, const Options& options) {
  const auto way = options.find(target.executes_with);
  // Only an execution has a target's own circumstances.
  return SamplesExecution(target) &&
         (way != options.end() ? way->second != "false"
                               : !target.circumstances.empty());
}

// No graph is judged until its whole batch has run, which must not take
// minutes if the user has every graph executed.
inline int BatchSizeFor(const TargetInfo& target, const Options& options) {
  constexpr int kExecutedAtOnce = 16;
  return ExecutesAll(target, options)
             ? std::min(target.batch_size, kExecutedAtOnce)
             : target.batch_size;
}

}  // namespace misfold

#endif  // MISFOLD_TARGETS_SAMPLED_EXECUTION_H_
