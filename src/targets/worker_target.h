// A target that is a worker process.

#ifndef MISFOLD_TARGETS_WORKER_TARGET_H_
#define MISFOLD_TARGETS_WORKER_TARGET_H_

#include "targets/target.h"
#include "targets/worker_process.h"

namespace misfold {

// The label is `name`, and the version that the worker states unless `name` has
// one. If `dialect` is not null, the worker is sent graphs of that one.
absl::StatusOr<std::unique_ptr<Target>> StartWorkerTarget(
    const std::string& name, Arguments command, ProcessLimits limits,
    const Dialect* dialect = nullptr);

// What Run returns for `count` requests when it was stopped after `answers`.
absl::StatusOr<std::vector<Answer>> CutShort(std::vector<Answer> answers,
                                             size_t count);

// Scales the time limit: a graph gets it once more for each 10 MB, since a
// correct optimizer may need minutes for a large model.
ProcessLimits LimitsForSize(ProcessLimits limits, size_t graph_bytes);

Failure OutOfTime(const ProcessLimits& limits);
Failure OutOfMemory(const ProcessLimits& limits);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_WORKER_TARGET_H_
