// What the ops of control flow share, in every dialect.

#ifndef MISFOLD_OPS_BODIES_H_
#define MISFOLD_OPS_BODIES_H_

#include "absl/functional/function_ref.h"
#include "ir/builder.h"

namespace misfold {

// Whether the node's bodies work on whole arrays, as those of a loop, a branch
// and a call do. Those of a reduction or a sort work on scalars.
bool IsControlFlow(const Node& node);
bool HasControlFlow(const Graph& graph);

// The parts of a tuple, or else the array itself.
NodeIds Unpacked(Builder& builder, NodeId id);

// A body that takes one tuple of this shape. `make` gets its parts, and gives
// the result. Null if that failed, and then `outer` says why.
Body BodyOnTuple(Builder& outer, const Shape& tuple,
                 absl::FunctionRef<NodeId(Builder&, const NodeIds&)> make);

// Gives the body's parameters these shapes, and lets its nodes follow. Leaves
// it as it is if they cannot.
void RefitBody(Body& body, absl::Span<const Shape> parameters);

}  // namespace misfold

#endif  // MISFOLD_OPS_BODIES_H_
