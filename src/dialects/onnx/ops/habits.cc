#include "dialects/onnx/ops/habits.h"

#include "ir/boundaries.h"

namespace misfold::onnx_ops {
namespace {

bool IsDequantized(const Draft& draft, NodeId id) {
  return id != kNoNode && draft.graph()[id].op->name == "DequantizeLinear";
}

// The scale and zero point of the latest op of this name that has one of each.
NodeIds LatestParameters(const Draft& draft, absl::string_view op) {
  for (NodeId id = draft.graph().size() - 1; id >= 0; --id) {
    const Node& node = draft.graph()[id];
    if (node.op->name == op && draft.shape(node.operands[1]).rank() == 0 &&
        ByteWidth(draft.shape(node.operands.back()).type) < 4)
      return {node.operands.begin() + 1, node.operands.end()};
  }
  return {};
}

NodeId Known(Draft& draft, const Shape& shape) {
  if (draft.Percent(15)) return draft.Operand(shape);
  return draft.Percent(shape.element_count() == 1 ? 25 : 75)
             ? draft.Literal(DistinctValues(shape, draft.random()))
             : draft.Literal(Tensor::Filled(
                   shape, ConstantValue(shape.type, draft.random())));
}

NodeId SomeWeight(Recipe& r, const Shape& shape) {
  Draft& draft = r.draft();
  if (!IsDequantized(draft, r.x()) || shape.type != r.type() || r.Percent(12))
    return Known(draft, shape);
  const DType like_x = draft.shape(draft.graph()[r.x()].operands[0]).type;
  // Biases are vectors, and are stored in 32 bits.
  const bool is_bias = shape.rank() == 1;
  const DType other = is_bias ? DType::kS32 : DType::kS8;
  return Dequantized(
      draft, Known(draft, shape.WithType(
                              r.Percent(is_bias ? 75 : 25) ? other : like_x)));
}

NodeId AddAndRequantize(Recipe& r) {
  const NodeId result = r.Vary(kAxesFromEnd, 30).Vary(kConstantNodes, 12).Try();
  const bool is_between_quantizations =
      IsDequantized(r.draft(), r.node().operands[0]) &&
      r.draft().shape(result).type == DType::kF32;
  return is_between_quantizations && r.Percent(75)
             ? Requantized(r.draft(), result)
             : result;
}

}  // namespace

const Habits kHabits = {.focus_percent = 100,
                        .same_sizes_percent = 25,
                        .weight_percent = 65,
                        .weight = SomeWeight,
                        .add = AddAndRequantize};

NodeIds QuantizationOperands(Draft& draft, DType type, const Ints& dims) {
  Random& random = draft.random();
  const NodeId scale =
      draft.Literal(Tabulate(Shape(DType::kF32, dims), [&](int64_t /*i*/) {
        return Element::Real(
            random.Pick({1.0, 1.0, 0.5, 0.25, 2.0, 3.0, 0.0234375}));
      }));
  const bool is_centred = type == DType::kS32 || draft.Percent(45);
  const auto lowest = static_cast<double>(MinInteger(type));
  return {scale, draft.Literal(Tabulate(Shape(type, dims), [&](int64_t /*i*/) {
            return Element::Of(
                type,
                is_centred ? 0 : random.Pick({1.0, 3.0, lowest, lowest + 128}));
          }))};
}

NodeId Requantized(Draft& draft, NodeId real) {
  NodeIds operands = LatestParameters(draft, "DequantizeLinear");
  if (operands.empty()) {
    operands = QuantizationOperands(
        draft, draft.random().Pick({DType::kU8, DType::kU8, DType::kS8}));
  } else if (draft.Percent(45)) {
    operands = QuantizationOperands(draft, draft.shape(operands.back()).type);
  }
  if (draft.shape(operands.back()).type == DType::kU8 && draft.Percent(10))
    operands.pop_back();
  // Mixed types need a later opset than those that are generated.
  if (draft.shape(real).type != draft.shape(operands[0]).type) return kNoNode;
  operands.insert(operands.begin(), real);
  Recipe recipe(*draft.ops().Find("QuantizeLinear"), draft, real);
  recipe.node().operands = std::move(operands);
  return recipe.Gives(Shape(DType::kU8)).Try();
}

NodeId Dequantized(Draft& draft, NodeId q) {
  const Shape shape = draft.shape(q);
  Recipe recipe(*draft.ops().Find("DequantizeLinear"), draft, q);
  NodeIds operands = LatestParameters(draft, "QuantizeLinear");
  if (operands.empty() || draft.shape(operands.back()).type != shape.type ||
      draft.Percent(30)) {
    const bool per_axis = shape.rank() > 0 && draft.Percent(15);
    const int64_t axis =
        per_axis && draft.Percent(50) ? draft.random().Below(shape.rank()) : 0;
    operands = QuantizationOperands(draft, shape.type,
                                    per_axis ? Ints{shape.dims[axis]} : Ints{});
    if (per_axis) recipe.Set("axis", {axis});
    if (draft.Percent(12)) operands.pop_back();
  }
  operands.insert(operands.begin(), q);
  return recipe.Add(operands);
}

}  // namespace misfold::onnx_ops
