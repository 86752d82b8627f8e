// The graphs that differ from one graph in a single thing: an axis, a constant,
// the order of two operands, a broadcast. A rewrite that lacks a precondition
// still fires on such a *near miss*, and that is the bug.

#ifndef MISFOLD_GEN_NEAR_MISSES_H_
#define MISFOLD_GEN_NEAR_MISSES_H_

#include <functional>
#include <optional>
#include <vector>

#include "ir/dialect.h"

namespace misfold {

// Every single change of a graph, the smallest changes first. The list is
// deterministic.
std::vector<Change> SingleChanges(const Graph& graph);

// The change that gives every axis one size. Then an op on the wrong axis still
// has valid shapes, so more near misses exist.
Change EqualSizes();

// Applies the change. Nothing if the result is invalid, or equal to `graph`.
std::optional<Graph> Changed(const Graph& graph, const Change& change);

}  // namespace misfold

#endif  // MISFOLD_GEN_NEAR_MISSES_H_
