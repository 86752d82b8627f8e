#include "ir/verifier.h"

#include "value/limits.h"

namespace misfold {
namespace {

absl::Status CheckFields(const Node& node) {
  MISFOLD_REQUIRE(node.attributes.size() == node.op->fields.size(),
                  "wrong number of attributes");
  for (const Spelling& spelling : node.op->spelling) {
    MISFOLD_REQUIRE(!spelling.has_one_entry() ||
                        node.attributes[spelling.field].size() == 1,
                    "it needs one ", spelling.key);
  }
  for (size_t f = 0; f < node.attributes.size(); ++f) {
    const Field& field = node.op->fields[f];
    if (field.kind == FieldKind::kReal) continue;
    for (int64_t value : node.attributes[f]) {
      MISFOLD_LIMIT(value >= -kMaxAttribute && value <= kMaxAttribute,
                    field.name, " ", value, " is beyond the limit of ",
                    kMaxAttribute);
      MISFOLD_REQUIRE(field.kind != FieldKind::kChoice ||
                          (value >= 0 && value < std::ssize(field.choices)),
                      "no such ", field.name);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOperands(const Graph& graph, const Node& node) {
  const Op& op = *node.op;
  const auto count = static_cast<int>(node.operands.size());
  MISFOLD_REQUIRE(count >= op.min_operands && count <= op.max_operands,
                  "takes ",
                  op.min_operands == op.max_operands ? "" : "at least ",
                  op.min_operands, " operand(s), not ", count);
  for (int i = 0; i < count; ++i) {
    const DType type = graph[node.operands[i]].shape.type;
    const TypeSet allowed = i == 0 ? op.domain : op.domain | kArrayTypes;
    MISFOLD_REQUIRE(Contains(allowed, type),
                    "does not take an operand of type ", TypeName(type));
  }
  MISFOLD_REQUIRE(
      op.bodies == kAnyNumber || std::ssize(node.bodies) == op.bodies, "needs ",
      op.bodies, " computation(s)");
  return absl::OkStatus();
}

}  // namespace

absl::InlinedVector<const Shape*, 4> ShapesOfOperands(const Graph& graph,
                                                      const Node& node) {
  absl::InlinedVector<const Shape*, 4> shapes;
  for (NodeId operand : node.operands) shapes.push_back(&graph[operand].shape);
  return shapes;
}

absl::StatusOr<Shape> InferShape(const Graph& graph, const Node& node) {
  MISFOLD_RETURN_IF_ERROR(CheckOperands(graph, node));
  MISFOLD_RETURN_IF_ERROR(CheckFields(node));
  if (node.op->declares_dims) MISFOLD_RETURN_IF_ERROR(CheckShape(node.shape));
  absl::StatusOr<Shape> shape =
      node.op->infer(node, ShapesOfOperands(graph, node));
  if (shape.ok()) MISFOLD_RETURN_IF_ERROR(CheckShape(*shape));
  return shape;
}

absl::Status VerifyNode(const Graph& graph, const Node& node) {
  const absl::StatusOr<Shape> shape = InferShape(graph, node);
  MISFOLD_RETURN_IF_ERROR(At(node.op->name, shape.status()));
  MISFOLD_REQUIRE(*shape == node.shape, node.op->name, " gives ",
                  shape->ToString(), ", not ", node.shape.ToString());
  MISFOLD_REQUIRE(
      !node.literal.has_value() || node.literal.shape() == node.shape,
      node.op->name, " holds ", node.literal.shape().ToString(), ", not ",
      node.shape.ToString());
  return absl::OkStatus();
}

absl::Status VerifyParameters(const Graph& graph) {
  Ints numbers;
  for (const Node& node : graph.nodes) {
    if (node.op->role == Role::kParameter) numbers.push_back(node.attribute(0));
  }
  std::sort(numbers.begin(), numbers.end());
  for (int64_t i = 0; i < std::ssize(numbers); ++i) {
    MISFOLD_REQUIRE(numbers[i] <= i, "there is no parameter(", i, ")");
    MISFOLD_REQUIRE(numbers[i] == i, "parameter(", numbers[i],
                    ") is declared twice");
  }
  return absl::OkStatus();
}

absl::Status Verify(const Graph& graph) {
  MISFOLD_REQUIRE(graph.root >= 0 && graph.root < graph.size(),
                  "the graph has no root");
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (NodeId operand : graph[id].operands) {
      MISFOLD_REQUIRE(operand >= 0 && operand < id,
                      "an operand stands after its user");
    }
    MISFOLD_RETURN_IF_ERROR(VerifyNode(graph, graph[id]));
  }
  return VerifyParameters(graph);
}

absl::Status CheckSignature(const Graph& body,
                            absl::Span<const Shape> parameters,
                            const Shape& result) {
  const NodeIds declared = Parameters(body);
  MISFOLD_REQUIRE(declared.size() == parameters.size(), "computation ",
                  body.name, " takes ", declared.size(), " parameter(s), not ",
                  parameters.size());
  for (size_t i = 0; i < declared.size(); ++i) {
    MISFOLD_REQUIRE(body[declared[i]].shape == parameters[i], "parameter ", i,
                    " of computation ", body.name, " is ",
                    body[declared[i]].shape.ToString(), ", not ",
                    parameters[i].ToString());
  }
  MISFOLD_REQUIRE(body.result_shape() == result, "computation ", body.name,
                  " gives ", body.result_shape().ToString(), ", not ",
                  result.ToString());
  return absl::OkStatus();
}

}  // namespace misfold
