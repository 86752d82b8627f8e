// How complex a graph is. Reduction takes only steps that lower the cost, so it
// terminates, and tends to reach the same graph from different starts.

#ifndef MISFOLD_REDUCE_COST_H_
#define MISFOLD_REDUCE_COST_H_

#include <array>

#include "ir/graph.h"

namespace misfold {

// Compared in order: operations, composite ops, outputs, attributes that do
// something, nodes, axes, elements, and then the complexity of ops, types,
// attributes and constants.
using Cost = std::array<int64_t, 11>;

// How many leading entries of a Cost can affect a finding's id.
inline constexpr int kIdentityCostParts = 4;

Cost CostOf(const Graph& graph);

// Whether `a` has at most the operations and the composite ops of `b`.
bool HasNoMoreOps(const Cost& a, const Cost& b);

// 0 for zero, then 1, 2, ... with negative and fractional values after whole
// ones.
int64_t ValueCost(double value);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_COST_H_
