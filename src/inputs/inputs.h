// Inputs for a graph.

#ifndef MISFOLD_INPUTS_INPUTS_H_
#define MISFOLD_INPUTS_INPUTS_H_

#include "ir/graph.h"
#include "support/random.h"

namespace misfold {

enum class InputStyle {
  kDistinct,  // Whole numbers that differ, so that a misplaced element shows.
  kSmall,     // Around zero and the graph's constants; as indices, in range and
              // out.
  kEdges,     // Mixed with the edges of each type.
  kPositive,  // Within every function's domain, and valid indices.
  kFractions,
  // These show a zero that generated code lets into a minimum or a maximum.
  kAboveZero,
  kBelowZero,
};
// Those before kAboveZero.
inline constexpr int kInputStyleCount = 5;

// An optional input gets its default with kDistinct, and otherwise values near
// that.
Tensors MakeInputs(const Graph& graph, InputStyle style, Random& random);

// `count` sets, cycling through the styles.
std::vector<Tensors> MakeInputSets(const Graph& graph, int count,
                                   Random& random);

// Moves each float a little, so that it needs all digits of its type. Round
// numbers would survive a trip through a narrower type.
Tensor WithAllDigits(const Tensor& input, Random& random);

// Scales floats of about 1 to ordinary numbers whose exponential overflows.
Tensor Magnified(const Tensor& input);

// Ordinary inputs, for a graph that was undecided on others, or that differed
// only by a NaN or an overflow.
std::vector<Tensors> MakeTellingInputs(const Graph& graph, Random& random);

}  // namespace misfold

#endif  // MISFOLD_INPUTS_INPUTS_H_
