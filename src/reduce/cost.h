// How far a graph is from canonical. Reduction takes only steps that lower the
// cost, so it ends, and tends to end at the same graph from different starts.

#ifndef MISFOLD_REDUCE_COST_H_
#define MISFOLD_REDUCE_COST_H_

#include <array>

#include "ir/graph.h"

namespace misfold {

// Compared in order: operations, composite ops, outputs, attributes that do
// something, nodes, axes, elements, and then the plainness of ops, types,
// attributes and constants.
using Cost = std::array<int64_t, 11>;

// How many of the first parts bear on a defect's identity.
inline constexpr int kIdentityCostParts = 4;

Cost CostOf(const Graph& graph);

// 0 for zero, then 1, 2, ... with negative and fractional values after whole
// ones.
int64_t ValueCost(double value);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_COST_H_
