#include "dialects/mlir/tosa/draws.h"

#include "ir/boundaries.h"
#include "ir/verifier.h"

namespace misfold::tosa {

NodeId Emit(const Op& op, Draft& draft, NodeIds operands,
            const Settings& settings, Shape declared) {
  if (absl::c_linear_search(operands, kNoNode)) return kNoNode;
  Node node = {.op = &op,
               .shape = std::move(declared),
               .operands = std::move(operands),
               .attributes = DefaultAttributes(op)};
  for (absl::string_view name : {"nan_mode", "acc_type"}) {
    if (FieldNamed(op, name) >= 0 && draft.Percent(25))
      FieldOf(node, name) = {1};
  }
  for (const auto& [name, values] : settings) FieldOf(node, name) = values;
  op.refit(node, ShapesOfOperands(draft.graph(), node));
  return draft.Add(std::move(node));
}

Element SomeValue(DType type, Random& random) {
  const int64_t roll = random.Below(100);
  if (roll < 58) return ConstantValue(type, random);
  if (roll < 74) return EdgeValue(type, random);
  const auto number = static_cast<double>(random.Between(-255, 255));
  return Element::Of(
      type, roll < 92 ? number / 2
                      : std::ldexp(number, static_cast<int>(random.Below(
                                               BitWidth(type) - 7))));
}

NodeId SomeConstant(Draft& draft, const Shape& shape) {
  constexpr int64_t kLargestConstant = 1024;
  if (shape.element_count() > kLargestConstant) return kNoNode;
  Random& random = draft.random();
  if (draft.Percent(60))
    return draft.Constant(Tensor::Filled(shape, SomeValue(shape.type, random)));
  if (draft.Percent(50)) return draft.Constant(DistinctValues(shape, random));
  return draft.Constant(
      Tabulate(shape, [&](int64_t) { return SomeValue(shape.type, random); }));
}

NodeId MaybeConstant(Draft& draft, NodeId x) {
  return draft.graph()[x].op->role == Role::kParameter && draft.Percent(20)
             ? SomeConstant(draft, draft.shape(x))
             : x;
}

NodeId Partner(Draft& draft, NodeId x, const Shape& shape) {
  const bool is_constant =
      x != kNoNode && draft.graph()[x].op->role == Role::kConstant;
  return draft.Percent(is_constant ? 70 : 25) ? SomeConstant(draft, shape)
                                              : draft.Operand(shape);
}

Ints Broadcastable(Draft& draft, Ints dims) {
  if (draft.Percent(55)) return dims;
  for (int64_t& size : dims) {
    if (draft.Percent(55)) size = size > 1 ? 1 : draft.random().Between(2, 3);
  }
  return dims;
}

int64_t SomeZeroPoint(Draft& draft, NodeId x) {
  const Node& producer = draft.graph()[x];
  if (producer.shape.type != DType::kS8 || draft.Percent(35)) return 0;
  if (const int f = FieldNamed(*producer.op, "pad_const");
      f >= 0 && draft.Percent(60))
    return static_cast<int64_t>(producer.real_attribute(f));
  if (const int f = FieldNamed(*producer.op, "output_zp");
      f >= 0 && draft.Percent(60))
    return producer.attribute(f);
  return SomeValue(DType::kS8, draft.random()).bits;
}

NodeId WithRank(Draft& draft, NodeId x, int rank) {
  Shape shape = draft.shape(x);
  if (shape.rank() == rank) return x;
  if (draft.Percent(70)) return kNoNode;
  while (shape.rank() < rank)
    shape.dims.insert(
        shape.dims.begin() + draft.random().Below(shape.rank() + 1), 1);
  for (; shape.rank() > rank; shape.dims.erase(shape.dims.begin()))
    shape.dims[1] *= shape.dims[0];
  return draft.graph()[x].op->role == Role::kParameter
             ? draft.Parameter(shape)
             : draft.Add("tosa.reshape", {x}, {.shape = shape});
}

NodeId GenerateOnOne(const Op& op, Draft& draft, NodeId x) {
  return Emit(op, draft, {MaybeConstant(draft, x)});
}

NodeId GenerateOnAxis(const Op& op, Draft& draft, NodeId x) {
  const int rank = draft.shape(x).rank();
  if (rank == 0) return kNoNode;
  const int64_t axis =
      draft.Percent(60) ? draft.FocusAxis(rank) : draft.random().Below(rank);
  return Emit(op, draft, {MaybeConstant(draft, x)}, {{"axis", {axis}}});
}

NodeId Repeat(const Node& done, Draft& draft, NodeId x) {
  return draft.Add(*done.op, {x}, {.attributes = done.attributes});
}

}  // namespace misfold::tosa
