// The pass that a failure is first blamed on may be innocent. Each function
// here looks for a related case that shows the real culprit.

#ifndef MISFOLD_TRIAGE_CULPRIT_H_
#define MISFOLD_TRIAGE_CULPRIT_H_

#include <optional>

#include "check/checked_case.h"

namespace misfold {

// A constant folder that runs a faulty kernel is not at fault itself. Gives the
// case with inputs for its constants if that fails too, and else `checked`.
absl::StatusOr<CheckedCase> WithoutFolding(Target& target, CheckedCase checked);

// An earlier pass may be wrong, and only happen to be right on these inputs, or
// have its error hidden by the last op.
absl::StatusOr<std::optional<CheckedCase>> EarlierFailure(
    Target& target, const CheckedCase& checked);

// A target that repeats its passes may be blamed for one that only prepares the
// graph for the next round. Gives what that pass makes of the graph, if it is
// still right and another pass then gets it wrong.
absl::StatusOr<std::optional<CheckedCase>> PreparedFailure(
    Target& target, const CheckedCase& checked);

// A graph with circumstances is judged in fewer stages. If it fails in a pass
// without them, this gives that case.
absl::StatusOr<CheckedCase> WithoutCircumstances(Target& target,
                                                 CheckedCase checked);

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_CULPRIT_H_
