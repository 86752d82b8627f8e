#include "dialects/onnx/ops/recipe.h"

#include "ir/boundaries.h"
#include "ops/common.h"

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

Recipe Varied(const Op& op, Draft& draft) {
  Recipe recipe(op, draft);
  for (const Field& field : op.fields) {
    if (field.kind == FieldKind::kChoice) recipe.Vary(field.name, 30);
    if (field.kind == FieldKind::kReal && draft.Percent(60))
      recipe.SetReal(field.name,
                     draft.random().Pick({0.0, 1.0, 0.5, 0.25, 2.0, -1.0}));
  }
  return recipe;
}

}  // namespace

Recipe::Recipe(const Op& op, Draft& draft)
    : op_(op), draft_(draft), fields_(DefaultAttributes(op)) {
  for (const AttributeSchema& attribute : op.schema->attributes) {
    if (attribute.type == Type::kFloat)
      SetReal(attribute.name, *attribute.fallback);
    if (attribute.type == Type::kInt && attribute.fallback)
      Set(attribute.name, {static_cast<int64_t>(*attribute.fallback)});
  }
}

Recipe& Recipe::Set(absl::string_view name, Ints values) {
  if (const int field = FieldNamed(op_, name); field >= 0)
    fields_[field] = std::move(values);
  return *this;
}

Recipe& Recipe::Vary(absl::string_view name, int percent) {
  const int field = FieldNamed(op_, name);
  if (field >= 0 && draft_.Percent(percent))
    fields_[field] = {
        draft_.random().Between(1, std::ssize(op_.fields[field].choices) - 1)};
  return *this;
}

NodeId Recipe::Add(NodeIds operands) {
  while (operands.back() == kLeftOut) operands.pop_back();
  Ints omitted;
  for (int i = 0; i < std::ssize(operands); ++i) {
    if (operands[i] == kLeftOut) omitted.push_back(i);
  }
  operands.erase(std::remove(operands.begin(), operands.end(), kLeftOut),
                 operands.end());
  Set(kOmittedOperands, omitted)
      .Vary(kAxesFromEnd, 30)
      .Vary(kConstantNodes, 12);
  const NodeId result = SomePart(
      draft_, draft_.Add(op_, operands,
                         {.attributes = fields_, .shape = Shape(type_)}));
  const bool is_between_quantizations =
      IsDequantized(draft_, operands[0]) &&
      draft_.shape(result).type == DType::kF32;
  return is_between_quantizations && draft_.Percent(75)
             ? Requantized(draft_, result)
             : result;
}

NodeId GenerateAlone(const Op& op, Draft& draft, NodeId x) {
  return Varied(op, draft).Add({x});
}

NodeId GenerateAlongAxis(const Op& op, Draft& draft, NodeId x) {
  const int rank = draft.shape(x).rank();
  return rank == 0
             ? kNoNode
             : Varied(op, draft).Set("axis", {draft.FocusAxis(rank)}).Add({x});
}

NodeId Weight(Draft& draft, NodeId x, const Ints& dims) {
  const Shape shape(draft.shape(x).type, dims);
  if (shape.element_count() > 1024) return kNoNode;
  if (!IsDequantized(draft, x) || draft.Percent(12)) return Known(draft, shape);
  const DType like_x = draft.shape(draft.graph()[x].operands[0]).type;
  // Biases are vectors, and are stored in 32 bits.
  const DType other = dims.size() == 1 ? DType::kS32 : DType::kS8;
  return Dequantized(
      draft,
      Known(draft, shape.WithType(draft.Percent(dims.size() == 1 ? 75 : 25)
                                      ? other
                                      : like_x)));
}

Ints BroadcastableDims(Draft& draft, const Ints& dims, bool may_add_axes) {
  Random& random = draft.random();
  const auto rank = static_cast<int>(dims.size());
  const int64_t roll = random.Below(100);
  if (roll < 25) return dims;
  if (roll < 55 || rank == 0)
    return Ints(draft.Percent(35)
                    ? 0
                    : random.Between(0, rank + (may_add_axes ? 1 : 0)),
                1);
  const Ints kept =
      roll < 85 ? Ints{random.Pick<int64_t>(
                      {std::min(1, rank - 1), rank - 1, random.Below(rank)})}
                : draft.SomeAxes(rank);
  Ints result(rank, 1);
  for (int64_t d : kept)
    result[d] = dims[d] == 1 && may_add_axes && draft.Percent(30) ? 2 : dims[d];
  while (!result.empty() && result[0] == 1 && draft.Percent(60))
    result.erase(result.begin());
  if (may_add_axes && draft.Percent(10))
    result.insert(result.begin(), rank + 1 - result.size(), 1);
  return result;
}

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
  return draft.Add(
      "QuantizeLinear", operands,
      {.attributes =
           Recipe(*draft.ops().Find("QuantizeLinear"), draft).fields(),
       .shape = Shape(DType::kU8)});
}

NodeId Dequantized(Draft& draft, NodeId q) {
  const Shape shape = draft.shape(q);
  Recipe recipe(*draft.ops().Find("DequantizeLinear"), draft);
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
