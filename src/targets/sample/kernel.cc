#include "targets/sample/kernel.h"

#include "interp/shared_values.h"

namespace misfold::sample {
namespace {

template <typename T>
T Activated(Activation activation, T value) {
  if (activation != Activation::kNone && value <= 0) return 0;
  return activation == Activation::kRelu6 && value > 6 ? 6 : value;
}

// A vector, or a scalar register.
struct Source {
  const Element& at(int64_t i) const {
    return (*vector)[vector->size() == 1 ? 0 : i];
  }
  double real(const Operation& operation, int64_t i) const {
    return vector == nullptr
               ? side.scalar
               : Dequantized(operation, side, at(i).number(vector->type()));
  }
  WideInt integer(const Operation& operation, int64_t i) const {
    return vector == nullptr ? Element::Of(operation.type, side.scalar)
                                   .integer(operation.type)
                             : at(i).integer(vector->type());
  }

  const Side& side;
  const Tensor* vector;
};

Tensor RunArithmeticUnit(const Rules& rules, const Operation& operation,
                         const Node& node, Operands operands) {
  const auto value_of = [&](NodeId id) {
    return id == kNoNode ? nullptr
                         : operands[absl::c_find(node.operands, id) -
                                    node.operands.begin()];
  };
  const Source first = {operation.first, value_of(operation.first.node)};
  const Source second = {operation.second, value_of(operation.second.node)};
  const bool scalar_is_left =
      second.vector == nullptr && operation.reverse && rules.kernel_obeys_flag;
  const Source& left = scalar_is_left ? second : first;
  const Source& right = scalar_is_left ? first : second;
  Tensor result(node.shape);
  for (int64_t i = 0; i < result.size(); ++i) {
    result[i] = operation.quantized || IsFloat(operation.type)
                    ? ComputeReal(operation, left.real(operation, i),
                                  right.real(operation, i))
                    : ComputeInteger(operation, left.integer(operation, i),
                                     right.integer(operation, i));
  }
  return result;
}

}  // namespace

double Dequantized(const Operation& operation, const Side& side,
                   double stored) {
  if (!operation.quantized) return stored;
  return static_cast<float>(side.quantization.scale()) *
         static_cast<float>(
             stored - static_cast<double>(side.quantization.zero_point()));
}

Element ComputeReal(const Operation& operation, double left, double right) {
  const std::array<double, 4> results = {left + right, left - right,
                                         left * right, left / right};
  const DType type = operation.quantized ? DType::kF32 : operation.type;
  const double real =
      Activated(operation.activation,
                RoundTo(type, results[static_cast<int>(operation.arithmetic)]));
  if (!operation.quantized) return Element::Real(real);
  const float steps = std::nearbyint(
      static_cast<float>(real) / static_cast<float>(operation.output.scale()));
  return Element::Of(
      operation.type,
      steps + static_cast<double>(operation.output.zero_point()));
}

Element ComputeInteger(const Operation& operation, WideInt left,
                       WideInt right) {
  const std::array<WideInt, 4> results = {
      left + right, left - right,
      static_cast<uint64_t>(left) * static_cast<uint64_t>(right),
      right == 0 ? -1 : left / right};
  return Element::Integer(Activated(
      operation.activation,
      WrapTo(operation.type, results[static_cast<int>(operation.arithmetic)])));
}

bool UsesArithmeticUnit(const Graph& graph) {
  return absl::c_any_of(graph.nodes, [](const Node& node) {
    return ReadOperation(node).has_value();
  });
}

absl::StatusOr<std::vector<Tensors>> ExecuteOnEach(
    const Rules& rules, const Graph& graph, absl::Span<const Tensors> sets) {
  const auto kernel = [&](const Node& node,
                          Operands operands) -> std::optional<Tensor> {
    // The ops that others lower to are no instructions.
    const bool is_own =
        &node >= graph.nodes.data() && &node <= &graph.nodes.back();
    const std::optional<Operation> operation =
        is_own ? ReadOperation(node) : std::nullopt;
    if (!operation) return std::nullopt;
    return RunArithmeticUnit(rules, *operation, node, operands);
  };
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Tensors> results,
                           SharedValues(sets, {}, {}, kernel).Evaluate(graph));
  for (Tensors& outputs : results) {
    for (Tensor& output : outputs) output = output.Plain();
  }
  return results;
}

}  // namespace misfold::sample
