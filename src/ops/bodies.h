// What the ops of control flow share, in every dialect.

#ifndef MISFOLD_OPS_BODIES_H_
#define MISFOLD_OPS_BODIES_H_

#include "absl/functional/function_ref.h"
#include "ir/builder.h"
#include "support/random.h"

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

// Null if the body is not valid, and then `outer` says why.
Body FinishBody(Builder body, NodeId root, Builder& outer);

// A *hole* is a placeholder in a generated body: a node of the dialect's
// identity op, which the generator later replaces by other ops.
NodeId AddHole(Builder& body, absl::string_view identity, NodeId x);
// `count` holes on some of `arrays`, in a tuple if there are several.
NodeId AddHoles(Builder& body, absl::string_view identity,
                const NodeIds& arrays, int count, Random& random);
bool IsHole(const Node& node);

// A body of `outer` as a graph of its own, for edits that may drop, add and
// renumber parameters. Only the parameters have names.
Graph OpenedBody(const Graph& body, const Graph& outer);
// After those edits: a body with the parameters of `body` again. A new one
// becomes zeros.
Body ClosedBody(Graph edited, const Graph& body);

// Gives the body's parameters these shapes, and infers its other shapes again.
// If that fails, the body is unchanged.
void RefitBody(Body& body, absl::Span<const Shape> parameters);

}  // namespace misfold

#endif  // MISFOLD_OPS_BODIES_H_
