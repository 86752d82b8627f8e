// Makes valid graphs. A node that breaks its shape rule is not added: the call
// gives kNoNode, as does any call with such an operand, and Finish says why.

#ifndef MISFOLD_IR_BUILDER_H_
#define MISFOLD_IR_BUILDER_H_

#include "ir/op.h"

namespace misfold {

// What a node needs besides its op and operands.
struct NodeDetails {
  Attributes attributes;
  // For ops that declare their result's type or dimensions.
  Shape shape;
  std::vector<Body> bodies;
};

// The names of the allowances in force. An allowance is an extra tolerance for
// a target that is inexact on purpose, such as for a kernel's approximate
// Sigmoid (docs/verdicts.md).
using Allowances = std::vector<std::string>;

class Builder {
 public:
  explicit Builder(const OpTable& ops, Graph start = {});

  // Sets the allowances under which a lowering may widen its enclosures.
  // `allowances` must outlive the builder.
  void Allow(absl::Span<const std::string> allowances) {
    allowances_ = allowances;
  }
  bool Allows(absl::string_view name) const {
    return absl::c_linear_search(allowances_, name);
  }

  NodeId Add(Node node);
  NodeId Add(const Op& op, NodeIds operands, NodeDetails details = {});
  NodeId Add(absl::string_view op, NodeIds operands, NodeDetails details = {});

  NodeId Parameter(Shape shape);
  NodeId Constant(Tensor value);
  // A constant scalar, broadcast to `shape`.
  NodeId Splat(const Shape& shape, double value);
  // These three return `x` itself if it already has that type or shape.
  NodeId Convert(NodeId x, DType type);
  NodeId Reshape(NodeId x, const Ints& dims);
  NodeId Broadcast(NodeId x, const Ints& dims, Ints axes = {});
  NodeId TupleElement(NodeId tuple, int64_t index);
  void Shard(NodeId id, std::shared_ptr<const Sharding> sharding);

  // Returns a copy, since adding a node may move the others in memory.
  Shape shape(NodeId id) const {
    return id == kNoNode ? Shape() : graph_[id].shape;
  }
  const Graph& graph() const { return graph_; }
  bool ok() const { return failure_.ok(); }
  const OpTable& ops() const { return ops_; }

  // Records a failure, and gives kNoNode.
  NodeId Fail(const absl::Status& failure) {
    failure_.Update(failure);
    return kNoNode;
  }

  // Drops every node from `size` on, and forgets any failure.
  void Truncate(int size);
  absl::StatusOr<Graph> Finish(NodeId root) &&;

 private:
  const OpTable& ops_;
  Graph graph_;
  int parameter_count_ = 0;
  absl::Status failure_;
  absl::Span<const std::string> allowances_;
};

// `op` is `constant`, or a dialect's other op for constants.
inline Node ConstantNode(const OpTable& ops, Tensor value,
                         absl::string_view op = "constant") {
  Node node = {.op = ops.Find(op), .shape = value.shape()};
  node.literal = std::move(value);
  return node;
}

inline Tensor IntegerScalar(DType type, int64_t number) {
  return Tensor::Filled(Shape(type), Element::Integer(number));
}

// The computation (a, b) -> op(a, b) on scalars of `type`.
Body BinaryBody(const OpTable& ops, absl::string_view op, DType type,
                Attributes attributes = {});

// An equivalent graph that has only core ops.
absl::StatusOr<Graph> LowerToCoreOps(const OpTable& ops, const Graph& graph);
// Ops of the dialect with that name count too.
bool HasOnlyCoreOps(const Graph& graph, absl::string_view or_dialect = "");

}  // namespace misfold

#endif  // MISFOLD_IR_BUILDER_H_
