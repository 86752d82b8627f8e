#include "reduce/executions.h"

#include "reduce/cost.h"
#include "targets/lookahead.h"

namespace misfold {
namespace {

class TargetWithoutBuild final : public Target {
 public:
  TargetWithoutBuild(Target& target, std::string part_off)
      : target_(target), part_off_(std::move(part_off)) {}

  const TargetInfo& info() const override { return target_.info(); }
  absl::StatusOr<std::vector<Answer>> Run(
      absl::Span<const Request> requests) override {
    std::vector<Request> changed(requests.begin(), requests.end());
    for (Request& request : changed) {
      if (!request.inputs.empty())
        request.options[info().switch_option] = part_off_;
    }
    return target_.Run(changed);
  }

 private:
  Target& target_;
  std::string part_off_;
};

// Nothing unless the case fails alike without a build, and its result with one.
absl::StatusOr<std::optional<CheckedCase>> ReduceWithoutBuild(
    Target& target, const std::string& part_off, const CheckedCase& checked,
    const ReduceHooks& hooks, Reduction reduce) {
  const Symptom symptom = checked.symptom();
  const auto run_on = [&](Target& asked, const CheckedCase& one) {
    return CheckCaseFor(symptom, asked, one.graph, one.options,
                        {one.outcome.verdict.inputs});
  };
  TargetWithoutBuild quick(target, part_off);
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase start, run_on(quick, checked));
  if (start.symptom() != symptom) return std::nullopt;
  // What it meets on the way may not fail with a build.
  MISFOLD_ASSIGN_OR_RETURN(const CheckedCase reduced,
                           reduce(quick, std::move(start),
                                  {.should_stop = hooks.should_stop,
                                   .keeps_defect = hooks.keeps_defect}));
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase built, run_on(target, reduced));
  if (built.symptom() != symptom) return std::nullopt;
  if (hooks.improved) MISFOLD_RETURN_IF_ERROR(hooks.improved(built));
  return built;
}

// Each round of the lookahead starts from the smallest case so far.
absl::StatusOr<CheckedCase> ReduceInBatches(Target& target,
                                            CheckedCase smallest,
                                            const ReduceHooks& hooks,
                                            Reduction reduce) {
  std::vector<Symptom> others;
  ReduceHooks each_round = hooks;
  each_round.improved = [&](const CheckedCase& best) {
    if (CostOf(best.graph) >= CostOf(smallest.graph)) return absl::OkStatus();
    smallest = best;
    return hooks.improved ? hooks.improved(best) : absl::OkStatus();
  };
  each_round.met_other = [&](const CheckedCase& other) {
    if (!hooks.met_other || absl::c_linear_search(others, other.symptom()))
      return;
    others.push_back(other.symptom());
    hooks.met_other(other);
  };
  absl::StatusOr<CheckedCase> reduced;
  MISFOLD_RETURN_IF_ERROR(SearchWithLookahead(target, [&](Target& asked) {
    reduced = reduce(asked, smallest, each_round);
    return reduced.status();
  }));
  return reduced;
}

}  // namespace

absl::StatusOr<CheckedCase> ReduceExecution(Target& target, CheckedCase checked,
                                            const ReduceHooks& hooks,
                                            Reduction reduce) {
  const Kind kind = checked.outcome.verdict.kind;
  for (const std::string& part_off : target.info().switches_of_build) {
    MISFOLD_ASSIGN_OR_RETURN(
        std::optional<CheckedCase> quickly,
        ReduceWithoutBuild(target, part_off, checked, hooks, reduce));
    if (quickly) return *std::move(quickly);
    if (kind != Kind::kInvalidOutput && kind != Kind::kWrongShape) break;
  }
  return ReduceInBatches(target, std::move(checked), hooks, reduce);
}

}  // namespace misfold
