// Deduplicates failures. For each defect in a failing graph, it either counts a
// hit on a known finding, or reduces the graph and records a new one.

#ifndef MISFOLD_TRIAGE_INVESTIGATOR_H_
#define MISFOLD_TRIAGE_INVESTIGATOR_H_

#include "findings/known.h"
#include "reduce/reducer.h"
#include "targets/caching_target.h"
#include "triage/defect_index.h"
#include "triage/recognizer.h"

namespace misfold {

class Investigator {
 public:
  struct Config {
    bool strict = false;
    int64_t seed = 0;
    // Seconds since the campaign began.
    std::function<double()> clock;
    // Its `met_other` is ignored, since the investigator sets that itself.
    ReduceHooks hooks;
    // Whether to ignore a difference that is only an estimate, and not proved.
    bool needs_proof = false;
    // A failure that has one of these defects is not reduced. Its finding is
    // made from that case.
    std::vector<KnownCase> known_cases;
  };

  Investigator(Target& target, DefectIndex& defects, Config config)
      : target_(target), defects_(defects), config_(std::move(config)) {}

  // `checked` must fail. Returns Cancelled if the hooks or the target stopped
  // the work before each of its defects had an id.
  absl::Status Investigate(CheckedCase checked);
  // After Investigate returned Cancelled: the case to resume from.
  const CheckedCase& unfinished() const { return unfinished_; }

  bool Failing(const CheckedCase& checked) const {
    const Verdict& verdict = checked.outcome.verdict;
    const bool is_estimated =
        verdict.basis == Basis::kEstimate && !verdict.wrong.empty();
    return Fails(verdict.kind, config_.strict) &&
           !(config_.needs_proof && is_estimated);
  }

 private:
  struct Task;
  using Step = absl::Status (Investigator::*)(Task);

  // A failing case on its way to an id.
  struct Task {
    CheckedCase checked;
    // How many cases led to this one.
    int depth = 0;
    Step next = &Investigator::Start;
    // How far it is reduced next. Each depth may reveal a known defect, and is
    // far cheaper than the one after it.
    Depth reach = Depth::kCoarse;
    // Its pattern after the coarse reduction.
    Pattern coarse;
    // The same if it is long, without a repair that came only later.
    Pattern form;
  };

  // Works off the case, and all that it leads to. The last task goes first.
  absl::Status Resolve(CheckedCase checked);
  absl::Status Then(Step step, Task task);
  absl::Status StartOver(CheckedCase checked, int depth);

  // The steps of a task. Each either ends it or adds the tasks that follow.
  absl::Status Start(Task task);
  absl::Status ReduceFurther(Task task);
  // Records the case, unless it is a known defect or the effect of another.
  absl::Status Review(Task task);
  // Reduction followed one defect, and the graph may hold another.
  absl::Status LookForMore(Task task);

  // Like Reduce, but returns Cancelled if it was stopped, and not the best case
  // so far.
  absl::StatusOr<CheckedCase> ReduceWholly(CheckedCase checked, Depth depth,
                                           const ReduceHooks& hooks);
  void CountHit(const std::string& id);
  bool CountIfKnown(const DefectIndex::Signature& signature);
  // Counts a hit for each known defect in the case, and cuts it out.
  // Returns what still fails after that, if anything does. If one defect is all
  // there is, it is known by `form` too from now on.
  absl::StatusOr<std::optional<CheckedCase>> PeelKnown(CheckedCase checked,
                                                       Pattern form = {});
  absl::StatusOr<std::optional<Recognition>> Recognize(
      const CheckedCase& checked, const DefectIndex::Signature& known);
  // Records the first of the known cases whose defect `checked` has, and says
  // whether there was one.
  absl::StatusOr<bool> RecordKnownCase(const CheckedCase& checked);
  absl::StatusOr<Finding> Describe(const CheckedCase& reduced,
                                   const Pattern& pattern);
  absl::Status AddFinding(Finding finding);
  absl::Status OfferPlainerCase(const CheckedCase& checked,
                                const std::string& id);
  bool CountAsErratic(const DefectIndex::Signature& signature);
  absl::Status Record(const CheckedCase& reduced, const Pattern& coarse);
  absl::Status FoldExplainedFindings(const DefectIndex::Signature& cause);

  CachingTarget target_;
  DefectIndex& defects_;
  Config config_;
  std::vector<Task> work_;
  // In which the signatures are tried. Ruling out a repair takes several runs,
  // so the one that matched last goes first.
  std::vector<size_t> order_;
  std::vector<std::string> ids_;
  double seen_at_ = 0;
  CheckedCase unfinished_;
};

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_INVESTIGATOR_H_
