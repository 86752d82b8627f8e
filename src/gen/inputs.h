// Inputs for a graph.

#ifndef MISFOLD_GEN_INPUTS_H_
#define MISFOLD_GEN_INPUTS_H_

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
};

// An optional input gets its default with kDistinct, and otherwise values near
// that.
Tensors MakeInputs(const Graph& graph, InputStyle style, Random& random);

// `count` sets, going round the styles in order.
std::vector<Tensors> MakeInputSets(const Graph& graph, int count,
                                   Random& random);

// Sets that keep enclosures tight, for a graph that others left undecided.
std::vector<Tensors> MakeTellingInputs(const Graph& graph, Random& random);

}  // namespace misfold

#endif  // MISFOLD_GEN_INPUTS_H_
