// What is particular to TOSA's generators. Most of TOSA's rewrites are folds,
// so constants are common, and their values span their type.

#ifndef MISFOLD_DIALECTS_MLIR_TOSA_HABITS_H_
#define MISFOLD_DIALECTS_MLIR_TOSA_HABITS_H_

#include "dialects/mlir/tosa/definition.h"

namespace misfold::tosa {

extern const kit::Habits kHabits;

Element SomeValue(DType type, Random& random);
// For the operand `x`. It is often a number that the producer of `x` has too.
int64_t SomeZeroPoint(Recipe& r, NodeId x);
// Whether the recipe's `x` has that rank. Now and then it is reshaped to it.
bool TryRank(Recipe& r, int rank);

// For an op that is its own inverse.
NodeId Repeat(const Node& done, Draft& draft, NodeId x);

}  // namespace misfold::tosa

#endif  // MISFOLD_DIALECTS_MLIR_TOSA_HABITS_H_
