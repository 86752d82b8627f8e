// Counts the work that a target is given, in a way that is the same on every
// machine.

#ifndef MISFOLD_TARGETS_METERED_TARGET_H_
#define MISFOLD_TARGETS_METERED_TARGET_H_

#include "targets/target.h"

namespace misfold {

// The nodes that went into a target, and that came out of it.
inline int64_t WorkOf(const Request& request, const Answer& answer) {
  int64_t nodes = request.graph->size();
  for (const Stage& stage : answer.stages)
    nodes += stage.graph ? stage.graph->size() : 0;
  return nodes;
}

// About how long a batch takes, in the units of Costs.
inline int64_t CostOf(const TargetInfo& target,
                      absl::Span<const Request> batch) {
  int64_t cost = 0;
  bool builds = false;
  for (const Request& request : batch) {
    const bool is_built = !request.inputs.empty() &&
                          !request.options.contains(target.switch_option);
    builds = builds || is_built;
    constexpr int kSlowTrace = 40;
    if (request.trace && target.costs.traces_slowly) cost += kSlowTrace;
    cost += request.graph->devices - 1;
    // Gradients, and an execution without a build, take one more trace or two.
    constexpr int kTraced = 4;
    cost += is_built ? target.costs.execution
                     : (request.graph->circumstances != 0 ? kTraced : 1);
  }
  return cost + (builds ? target.costs.build : 0);
}

class MeteredTarget final : public Target {
 public:
  explicit MeteredTarget(Target& target) : target_(target) {}

  const TargetInfo& info() const override { return target_.info(); }
  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    absl::StatusOr<std::vector<Answer>> answers = target_.Run(requests);
    runs_ += std::ssize(requests);
    cost_ += CostOf(info(), requests);
    for (size_t i = 0; answers.ok() && i < requests.size(); ++i)
      work_ += WorkOf(requests[i], (*answers)[i]);
    return answers;
  }

  // Each gives its count since the last call.
  int64_t TakeWork() { return std::exchange(work_, 0); }
  int64_t TakeCost() { return std::exchange(cost_, 0); }
  int64_t TakeRuns() { return std::exchange(runs_, 0); }

 private:
  Target& target_;
  int64_t work_ = 0;
  int64_t cost_ = 0;
  int64_t runs_ = 0;
};

}  // namespace misfold

#endif  // MISFOLD_TARGETS_METERED_TARGET_H_
