// compare, select and clamp.

#include "ops/common.h"
#include "ops/families.h"
#include "value/order.h"

namespace misfold {
namespace {

enum CompareField { kDirection, kOrderType };
enum OrderType {
  kImpliedOrder,
  kTotalOrder,
  kFloatOrder,
  kSignedOrder,
  kUnsignedOrder
};

absl::StatusOr<Shape> InferCompare(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(RequireShape("the second operand", *in[1], *in[0]));
  constexpr std::array kOrdered = {kArrayTypes, kFloatTypes, kFloatTypes,
                                   kSignedTypes,
                                   kUnsignedTypes | Only(DType::kPred)};
  MISFOLD_REQUIRE(Contains(kOrdered[node.attribute(kOrderType)], in[0]->type),
                  "its type does not suit ", TypeName(in[0]->type));
  return in[0]->WithType(DType::kPred);
}

Element CompareElements(const Node& node, DType type, const Element& a,
                        const Element& b) {
  return Compare(type, static_cast<Direction>(node.attribute(kDirection)),
                 node.attribute(kOrderType) == kTotalOrder, a, b);
}

absl::StatusOr<Tensor> EvaluateCompare(const Node& node, Operands in,
                                       Evaluator& /*evaluator*/) {
  return Tabulate(node.shape, [&](int64_t i) {
    return CompareElements(node, in[0]->type(), in[0]->At(i), in[1]->At(i));
  });
}

NodeId GenerateCompare(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  NodeIds operands = {x, draft.Operand(shape)};
  if (draft.Percent(35)) std::swap(operands[0], operands[1]);
  const int64_t order =
      IsFloat(shape.type) && draft.Percent(10) ? kTotalOrder : kImpliedOrder;
  return draft.Add(op, operands,
                   {.attributes = {{draft.random().Below(6)}, {order}}});
}

// A scalar stands for an array of its value.
Element ElementOrScalar(const Tensor& tensor, int64_t i) {
  return tensor.At(tensor.rank() == 0 ? 0 : i);
}

absl::StatusOr<Shape> InferSelect(const Node& /*node*/, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("the condition", *in[0], in[1]->WithType(DType::kPred)));
  MISFOLD_RETURN_IF_ERROR(RequireShape("the second branch", *in[2], *in[1]));
  return *in[1];
}

absl::StatusOr<Tensor> EvaluateSelect(const Node& node, Operands in,
                                      Evaluator& /*evaluator*/) {
  Tensor result = in[0]->is_packed()
                      ? Tensor::ForCopiesOf(node.shape, in.subspan(1))
                      : Tensor(node.shape);
  for (int64_t i = 0; i < result.size(); ++i)
    result.Set(
        i, Select(node.shape.type, in[0]->At(i), in[1]->At(i), in[2]->At(i)));
  return result;
}

NodeId GenerateSelect(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.type == DType::kPred && draft.Percent(70)) {
    const NodeId used = draft.Existing([&](const Shape& other) {
      return other.dims == shape.dims && other.type != DType::kPred;
    });
    const Shape branch =
        used != kNoNode
            ? draft.shape(used)
            : shape.WithType(draft.Type(kArrayTypes).value_or(DType::kPred));
    return draft.Add(op, {x, draft.Operand(branch), draft.Operand(branch)});
  }
  const NodeId other = draft.Operand(shape);
  const NodeId condition =
      draft.Percent(40)
          ? draft.Add(
                "compare",
                {x, draft.Percent(60) ? other : draft.Operand(shape)},
                {.attributes = {{draft.random().Below(6)}, {kImpliedOrder}}})
          : draft.Operand(shape.WithType(DType::kPred));
  return draft.Percent(50) ? draft.Add(op, {condition, x, other})
                           : draft.Add(op, {condition, other, x});
}

absl::StatusOr<Shape> InferClamp(const Node& /*node*/, OperandShapes in) {
  for (const Shape* bound : {in[0], in[2]}) {
    MISFOLD_RETURN_IF_ERROR(RequireShape(
        "a bound", *bound, bound->is_scalar() ? Shape(in[1]->type) : *in[1]));
  }
  return *in[1];
}

absl::StatusOr<Tensor> EvaluateClamp(const Node& node, Operands in,
                                     Evaluator& /*evaluator*/) {
  const DType type = node.shape.type;
  return Tabulate(node.shape, [&](int64_t i) {
    return Minimum(type,
                   Maximum(type, ElementOrScalar(*in[0], i), in[1]->At(i)),
                   ElementOrScalar(*in[2], i));
  });
}

NodeId GenerateClamp(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.type == DType::kPred) return kNoNode;
  NodeIds operands = {draft.Operand(shape), x, draft.Operand(shape)};
  if (draft.Percent(15)) draft.random().Shuffle(operands);
  return draft.Add(op, operands);
}

}  // namespace

void AddSelectionOps(std::vector<Op>& ops) {
  ops.push_back(
      {.name = "compare",
       .min_operands = 2,
       .max_operands = 2,
       .fields = {{.name = "direction",
                   .kind = FieldKind::kChoice,
                   .choices = {"EQ", "NE", "LT", "LE", "GT", "GE"}},
                  {.name = "order",
                   .kind = FieldKind::kChoice,
                   .choices = {"", "TOTALORDER", "FLOAT", "SIGNED", "UNSIGNED"},
                   .synonyms = {{"TOTAL", kTotalOrder},
                                {"PARTIAL", kImpliedOrder}}}},
       .spelling = {{"direction", Syntax::kChoice, kDirection},
                    {"type", Syntax::kChoice, kOrderType, true},
                    {"order", Syntax::kChoice, kOrderType, true,
                     /*alias=*/true}},
       .infer = InferCompare,
       .evaluate = EvaluateCompare,
       .generate = GenerateCompare,
       .weight = 20,
       .on_pair = CompareElements});
  ops.push_back({.name = "select",
                 .min_operands = 3,
                 .max_operands = 3,
                 .infer = InferSelect,
                 .evaluate = EvaluateSelect,
                 .generate = GenerateSelect,
                 .weight = 18});
  ops.push_back({.name = "clamp",
                 .min_operands = 3,
                 .max_operands = 3,
                 .infer = InferClamp,
                 .evaluate = EvaluateClamp,
                 .generate = GenerateClamp,
                 .weight = 10});
}

}  // namespace misfold
