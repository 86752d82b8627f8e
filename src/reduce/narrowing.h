// The first step in reducing a model, where each run of the whole takes
// seconds.

#ifndef MISFOLD_REDUCE_NARROWING_H_
#define MISFOLD_REDUCE_NARROWING_H_

#include "check/checked_case.h"

namespace misfold {

// The fewest ops around the place of the difference (oracle/partners.h) that
// show the same symptom, fed with the values that they had in the whole graph.
// Nothing if the graph is not model-sized, or no such ops were found.
absl::StatusOr<std::optional<CheckedCase>> NarrowToPlace(
    Target& target, const CheckedCase& checked);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_NARROWING_H_
