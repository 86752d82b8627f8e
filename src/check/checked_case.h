// A failing case in memory: the graph with its inputs, the options, and the
// outcome.

#ifndef MISFOLD_CHECK_CHECKED_CASE_H_
#define MISFOLD_CHECK_CHECKED_CASE_H_

#include <optional>

#include "check/check.h"

namespace misfold {

struct CheckedCase {
  Symptom symptom() const { return Symptom::Of(outcome.verdict); }

  // Its parameters hold the inputs that show the failure (ir/edit.h).
  Graph graph;
  Options options;
  Outcome outcome;
};

// Checks a graph on `inputs`, and binds the set that the verdict refers to. An
// unedited graph keeps the inputs that it already has bound, since they may
// decide shapes. Without `inputs`, it tries the graph's bound inputs and some
// others, since after an edit the bound ones may miss the failure.
absl::StatusOr<CheckedCase> CheckCase(Target& target, const Graph& graph,
                                      Options options,
                                      const std::vector<Tensors>& inputs = {},
                                      const std::string& last_stage = "");

// The same through CheckFor.
absl::StatusOr<CheckedCase> CheckCaseFor(
    const Symptom& expected, Target& target, const Graph& graph,
    Options options, const std::vector<Tensors>& inputs = {});

// A cheap first look at a candidate: the target stops after `last_stage`, with
// no trace and no execution. Nothing unless its last graph fails. The verdict
// names no pass.
absl::StatusOr<std::optional<CheckedCase>> Screen(
    Target& target, const Graph& graph, const Options& options,
    const std::string& last_stage);

// Checks a variant of a failing case, to learn whether it fails as `expected`.
// Where traces are slow it is only screened, and a failure is taken to be in
// the same pass. So the result is not fit to be reported.
absl::StatusOr<CheckedCase> CheckVariant(const Symptom& expected,
                                         Target& target,
                                         const CheckedCase& failing,
                                         const Graph& variant, Options options);

// Whether `edited` is no fair stand-in for `original`: it breaks a pass just as
// that does, but its own result is undefined, as with an index out of range.
// Only for a target that is blamed by switching passes off.
bool BecomesUndefined(const TargetInfo& target, const CheckedCase& original,
                      const CheckedCase& edited);

// The last graph before the stage or pass that failed; null for the case
// itself.
const Graph* GraphBeforeFault(const Outcome& outcome);
// What that stage or pass made; for outputs, the graph that they came from.
const Graph* GraphAfterFault(const Outcome& outcome);

}  // namespace misfold

#endif  // MISFOLD_CHECK_CHECKED_CASE_H_
