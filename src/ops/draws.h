// Random ops. A node of one is a *draw*, and has a serial number that
// determines its values. A graph and its rewrite thus see the same random
// values, and can be compared.

#ifndef MISFOLD_OPS_DRAWS_H_
#define MISFOLD_OPS_DRAWS_H_

#include "absl/functional/function_ref.h"
#include "ir/op.h"

namespace misfold {

// The field that holds the serial number. Every random op has it, and no other.
inline constexpr absl::string_view kDrawField = "draw";

bool IsDraw(const Node& node);

enum class Distribution { kUniform, kNormal };

// Floats in [0, 1), or of mean 0 and variance 1.
Tensor DrawnValues(const Shape& shape, Distribution distribution,
                   int64_t number);

// Whether the node's value depends on random numbers, given which of its
// operands do. Multiplying by zeros is the only way known here to remove that
// dependence.
bool DependsOnDraws(const Graph& graph, NodeId id,
                    absl::FunctionRef<bool(NodeId)> is_random,
                    absl::FunctionRef<bool(NodeId)> is_all_zeros);

// Whether a shape in the graph depends on random numbers. The reader folds
// shape computations, so no edge shows this. It leaves an unused draw in the
// graph as a marker.
bool SizesDependOnDraws(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_OPS_DRAWS_H_
