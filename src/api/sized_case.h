// The steps that a session's commands share: reading a case, opening its
// target, and judging it at each of its sizes.

#ifndef MISFOLD_API_SIZED_CASE_H_
#define MISFOLD_API_SIZED_CASE_H_

#include "absl/functional/function_ref.h"
#include "api/session.h"

namespace misfold {

// A case at one choice of sizes for its open dimensions, and its outcome.
struct SizedCase {
  Graph graph;
  std::vector<Tensors> inputs;
  bool has_own_inputs = false;
  // The sizes that misfold chose.
  DimensionSizes dims;
  InputRanges ranges;
  Outcome outcome;
  Proof proof;
};

// `stored_label` is the target that a case names, if any.
absl::StatusOr<OpenedTarget> OpenChoice(const TargetChoice& choice,
                                        const std::string& stored_label = "",
                                        const Dialect& dialect = CoreDialect(),
                                        const StopCheck& stop = NeverStop);

// Reads the subject's files. Its inputs and sizes replace those in `reading`.
absl::StatusOr<UnboundCase> ReadSubject(const Subject& subject,
                                        CaseReading reading,
                                        SessionObserver& observer);

// Makes a sized case at these sizes. It has the case's inputs, or generated
// ones if the case has none.
absl::StatusOr<SizedCase> MakeSizedCase(const UnboundCase& unbound,
                                        const Binding& binding,
                                        const InputRanges& ranges);
absl::Status MakeUpInputs(SizedCase& sized);

// Sets the sized case's outcome. If memory runs out while judging, the verdict
// is `skipped`.
absl::Status JudgeWithinMemory(
    SizedCase& sized, absl::FunctionRef<absl::StatusOr<Outcome>()> judge);

// Sets the proof of a sized case that has its outcome. Unless the user gave the
// inputs, a counterexample replaces the verdict. Returns whether one did.
bool ProveSizedCase(const Subject& subject, SizedCase& sized);

struct JudgedCase {
  // The first sized case that fails. If none does, the first `overflow` or
  // `float-special`, or else the first that was judged.
  SizedCase sized;
  // Its `finding` is not filled in yet; ResultOf does that.
  CheckResult result;
  // Lines for the report on what the verdict covers.
  std::vector<std::string> notes;
};

// A case that is skipped for this reason.
JudgedCase Unjudged(const absl::Status& reason);

// Calls `judge` to set the outcome of each sized case: one for each function of
// the file, and for each choice of sizes and branches. `is_last` is true if no
// call can follow.
absl::StatusOr<JudgedCase> JudgeAtEachSize(
    UnboundCase unbound, const InputRanges& ranges, absl::string_view activity,
    absl::FunctionRef<absl::Status(SizedCase&, bool is_last)> judge,
    SessionObserver& observer);

// Adds the finding and, if asked, the table by layer.
CheckResult ResultOf(const JudgedCase& judged, const TargetInfo& target,
                     const Options& options, bool layers,
                     SessionObserver& observer);

}  // namespace misfold

#endif  // MISFOLD_API_SIZED_CASE_H_
