// For a target whose execution costs hundreds of times as much as its passes.
// It says so with the default `some` for the option that makes it execute.

#ifndef MISFOLD_TARGETS_SAMPLED_EXECUTION_H_
#define MISFOLD_TARGETS_SAMPLED_EXECUTION_H_

#include <algorithm>

#include "targets/options.h"

namespace misfold {

// A campaign executes one of this many graphs.
inline constexpr int kGraphsPerExecution = 1000;

inline bool SamplesExecution(const TargetInfo& target) {
  const OptionInfo* option = FindOption(target, target.executes_with);
  return option != nullptr && option->default_value == "some";
}

// Leaves the user's own choice as it is.
inline void AskForExecution(const TargetInfo& target, Options& options) {
  if (SamplesExecution(target)) options.emplace(target.executes_with, "true");
}

// No graph is judged until its whole batch has run, which must not take
// minutes if the user has every graph executed.
inline int BatchSizeFor(const TargetInfo& target, const Options& options) {
  constexpr int kExecutedAtOnce = 16;
  const auto way = options.find(target.executes_with);
  const bool executes_all = SamplesExecution(target) && way != options.end() &&
                            way->second != "some" && way->second != "false";
  return executes_all ? std::min(target.batch_size, kExecutedAtOnce)
                      : target.batch_size;
}

}  // namespace misfold

#endif  // MISFOLD_TARGETS_SAMPLED_EXECUTION_H_
