// Ops that draw random numbers. Such a node is an input that a graph shares
// with its rewrites: its values follow from its number alone.

#ifndef MISFOLD_OPS_DRAWS_H_
#define MISFOLD_OPS_DRAWS_H_

#include "absl/functional/function_ref.h"
#include "ir/op.h"

namespace misfold {

// The field that holds the number. An op that has it draws.
inline constexpr absl::string_view kDrawField = "draw";

bool IsDraw(const Node& node);

enum class Distribution { kUniform, kNormal };

// Floats in [0, 1), or of mean 0 and variance 1.
Tensor DrawnValues(const Shape& shape, Distribution distribution,
                   int64_t number);

// Whether other random numbers could give the node another value, given which
// of its operands they could change. Only a product with zeros is known to
// remove their effect.
bool IsLeftToChance(const Graph& graph, NodeId id,
                    absl::FunctionRef<bool(NodeId)> by_chance,
                    absl::FunctionRef<bool(NodeId)> is_all_zeros);

// A reader works sizes out beforehand, so no edge shows that they depend on
// random numbers. It says so by leaving a draw that nothing uses.
bool SizesAreLeftToChance(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_OPS_DRAWS_H_
