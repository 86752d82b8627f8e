// A target that is a command, run once for each graph.

#ifndef MISFOLD_TARGETS_COMMAND_TARGET_H_
#define MISFOLD_TARGETS_COMMAND_TARGET_H_

#include "targets/target.h"
#include "targets/worker_process.h"

namespace misfold {

// In `command`, {in} and {out} become paths. Without {out}, the optimized graph
// is the command's standard output.
absl::StatusOr<std::unique_ptr<Target>> StartCommandTarget(
    Arguments command, ProcessLimits limits, const Dialect& dialect);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_COMMAND_TARGET_H_
