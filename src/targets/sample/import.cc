// Stage `import`: arithmetic with a one-element constant becomes a scalar op.

#include "dialects/list.h"
#include "ir/edit.h"
#include "targets/sample/kernel.h"
#include "targets/sample/passes.h"

namespace misfold::sample {
namespace {

// The stored value of an operand that has one element, or is one spread out.
std::optional<double> OneElementConstant(const Graph& graph, NodeId operand) {
  const Tensor* constant = ConstantBehind(graph, operand);
  if (constant == nullptr || constant->size() != 1) return std::nullopt;
  const double value = (*constant)[0].number(constant->type());
  // Scalars are doubles, which hold neither all 64-bit integers nor a NaN's
  // bits.
  if (std::isnan(value) ||
      (!IsFloat(constant->type()) && std::abs(value) >= 0x1p53))
    return std::nullopt;
  return value;
}

// The real value of a side, if it is known at compile time.
std::optional<double> KnownScalar(const Rules& rules, const Graph& graph,
                                  const Operation& operation,
                                  const Side& side) {
  if (side.node == kNoNode) return side.scalar;
  const Node& node = graph[side.node];
  // The buffer of a runtime input holds zeros at compile time.
  const bool reads_buffer = !rules.knows_only_constants &&
                            node.op->role == Role::kParameter &&
                            node.shape.element_count() == 1;
  const std::optional<double> stored =
      reads_buffer ? 0 : OneElementConstant(graph, side.node);
  return stored ? std::optional(Dequantized(operation, side, *stored))
                : std::nullopt;
}

Element Fold(const Operation& operation, double left, double right) {
  if (operation.quantized || IsFloat(operation.type))
    return ComputeReal(operation, left, right);
  const auto whole = [&](double value) {
    return Element::Of(operation.type, value).integer(operation.type);
  };
  return ComputeInteger(operation, whole(left), whole(right));
}

bool ExtractScalar(const Rules& rules, Graph& graph, NodeId id,
                   Operation operation) {
  const Shape shape = graph[id].shape;
  // From here on, first and second are left and right.
  if (operation.reverse) std::swap(operation.first, operation.second);
  const bool flag = operation.reverse && !rules.clears_used_flag;

  const std::optional<double> left =
      KnownScalar(rules, graph, operation, operation.first);
  const std::optional<double> right =
      KnownScalar(rules, graph, operation, operation.second);
  if (!left && !right) return false;
  if (left && right && rules.folds_two_constants) {
    MakeConstant(Ops(), graph, id,
                 Tensor::Filled(shape, Fold(operation, *left, *right)));
    return true;
  }
  const bool scalar_is_left = left && operation.second.node != kNoNode;
  if (scalar_is_left) std::swap(operation.first, operation.second);
  // A scalar op cannot spread its tensor.
  const Shape& tensor = graph[operation.first.node].shape;
  if (tensor.element_count() != shape.element_count()) return false;
  operation.second.scalar = right.value_or(left.value_or(0));
  operation.reverse = (scalar_is_left && rules.flags_scalar_on_left) != flag;
  Node scalar_op =
      MakeScalarOp(operation, rules.keeps_rank ? shape.dims : tensor.dims);
  if (scalar_op.attributes == graph[id].attributes && scalar_op.shape == shape)
    return false;
  graph[id] = std::move(scalar_op);
  return true;
}

bool UseReciprocal(const Rules& rules, Node& node) {
  std::optional<Operation> operation =
      IsScalarOp(node) ? ReadOperation(node) : std::nullopt;
  if (!operation || operation->arithmetic != Arithmetic::kDivide ||
      (operation->reverse && rules.reciprocal_checks_direction))
    return false;
  const DType type = operation->quantized ? DType::kF32 : operation->type;
  if (!IsFloat(type)) return false;
  const double reciprocal = RoundTo(type, 1 / operation->second.scalar);
  // One that overflows or loses bits would change more than the rounding.
  if (!std::isfinite(reciprocal) ||
      std::abs(reciprocal) < FormatOf(type).min_normal)
    return false;
  operation->arithmetic = Arithmetic::kMultiply;
  operation->second.scalar = reciprocal;
  node = MakeScalarOp(*operation, node.shape.dims);
  return true;
}

}  // namespace

absl::StatusOr<bool> ExtractScalars(const Rules& rules, Graph& graph) {
  return RewriteEach(graph, [&](NodeId id, const Node& node) {
    std::optional<Operation> operation = ReadOperation(node);
    return operation && ExtractScalar(rules, graph, id, *std::move(operation));
  });
}

absl::StatusOr<bool> UseReciprocals(const Rules& rules, Graph& graph) {
  return RewriteEach(graph, [&](NodeId /*id*/, Node& node) {
    return UseReciprocal(rules, node);
  });
}

}  // namespace misfold::sample
