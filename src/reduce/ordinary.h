// A case is *degenerate* if it has an empty array or an extreme value, and else
// *ordinary*. Real programs are mostly ordinary.

#ifndef MISFOLD_REDUCE_ORDINARY_H_
#define MISFOLD_REDUCE_ORDINARY_H_

#include "reduce/specimen.h"

namespace misfold {

bool HasEmptyArray(const Graph& graph);

// "an empty array" or "an extreme value". Empty for an ordinary case.
absl::string_view DegeneracyOf(const Graph& graph, const Tensors& inputs);

// A reduced case with the same ops and symptom that is more ordinary, if other
// sizes, values or types give one. Otherwise `reduced` itself.
absl::StatusOr<Specimen> PreferOrdinary(Target& target, Specimen reduced);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_ORDINARY_H_
