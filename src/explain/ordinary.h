// A case is *degenerate* if it has an empty array or an extreme value, and else
// *ordinary*. Real programs are mostly ordinary.

#ifndef MISFOLD_EXPLAIN_ORDINARY_H_
#define MISFOLD_EXPLAIN_ORDINARY_H_

#include "check/checked_case.h"

namespace misfold {

bool HasEmptyArray(const Graph& graph);

// "an empty array" or "an extreme value". Empty for an ordinary case.
absl::string_view DegeneracyOf(const Graph& graph, const Tensors& inputs);

// A reduced case with the same ops and symptom that is more ordinary, if other
// sizes, values or types give one. Otherwise `reduced` itself.
absl::StatusOr<CheckedCase> PreferOrdinary(Target& target, CheckedCase reduced);

}  // namespace misfold

#endif  // MISFOLD_EXPLAIN_ORDINARY_H_
