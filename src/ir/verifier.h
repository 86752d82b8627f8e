// Checks nodes and graphs against the op table's shape rules.

#ifndef MISFOLD_IR_VERIFIER_H_
#define MISFOLD_IR_VERIFIER_H_

#include "ir/op.h"

namespace misfold {

absl::InlinedVector<const Shape*, 4> ShapesOfOperands(const Graph& graph,
                                                      const Node& node);

// The shape that `node` has if it is valid with operands in `graph`.
absl::StatusOr<Shape> InferShape(const Graph& graph, const Node& node);

// Also checks that the node has the shape that it claims.
absl::Status VerifyNode(const Graph& graph, const Node& node);

// Checks that the parameters are numbered 0, 1, 2, ... once each.
absl::Status VerifyParameters(const Graph& graph);

// Checks a whole graph. Bodies are immutable, and were checked when made.
absl::Status Verify(const Graph& graph);

// Checks what a called computation takes and gives.
absl::Status CheckSignature(const Graph& body,
                            absl::Span<const Shape> parameters,
                            const Shape& result);

}  // namespace misfold

#endif  // MISFOLD_IR_VERIFIER_H_
