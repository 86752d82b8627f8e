// The random choices that TOSA's generators share. Most of TOSA's rewrites are
// folds, so constants are common, and their values span their type.

#ifndef MISFOLD_DIALECTS_MLIR_TOSA_DRAWS_H_
#define MISFOLD_DIALECTS_MLIR_TOSA_DRAWS_H_

#include "dialects/mlir/tosa/definition.h"

namespace misfold::tosa {

using Settings = std::vector<std::pair<absl::string_view, Ints>>;

// Adds a node, and refits it. Fields that are not set are neutral, except that
// nan_mode and acc_type are drawn.
NodeId Emit(const Op& op, Draft& draft, NodeIds operands,
            const Settings& settings = {}, Shape declared = {});

Element SomeValue(DType type, Random& random);
NodeId SomeConstant(Draft& draft, const Shape& shape);
// `x`, or now and then a constant in place of a parameter.
NodeId MaybeConstant(Draft& draft, NodeId x);
// A further operand of an op on `x`.
NodeId Partner(Draft& draft, NodeId x, const Shape& shape);
// Sizes that broadcast with `dims`, in either direction.
Ints Broadcastable(Draft& draft, Ints dims);
// For an op on `x`. It is often a number that the producer of `x` has too.
int64_t SomeZeroPoint(Draft& draft, NodeId x);
// `x` itself, or now and then reshaped to that rank; else kNoNode.
NodeId WithRank(Draft& draft, NodeId x, int rank);

NodeId GenerateOnOne(const Op& op, Draft& draft, NodeId x);
NodeId GenerateOnAxis(const Op& op, Draft& draft, NodeId x);
// For an op that is its own inverse.
NodeId Repeat(const Node& done, Draft& draft, NodeId x);

}  // namespace misfold::tosa

#endif  // MISFOLD_DIALECTS_MLIR_TOSA_DRAWS_H_
