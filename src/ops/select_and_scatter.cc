// select-and-scatter(array, source, init), with bodies select and scatter.

#include <map>

#include "ir/verifier.h"
#include "ops/families.h"
#include "ops/scalar_body.h"
#include "ops/window.h"
#include "value/order.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferSelectAndScatter(const Node& node,
                                            OperandShapes in) {
  const Shape scalar(in[0]->type);
  MISFOLD_ASSIGN_OR_RETURN(const Ints places,
                           WindowPlaces(node.attributes, in[0]->dims));
  MISFOLD_REQUIRE(!Has(node.attributes[kWindowReversal], 1),
                  "only a convolution's window can be reversed");
  MISFOLD_REQUIRE(Product(node.attributes[kBaseDilation]) == 1 &&
                      Product(node.attributes[kWindowDilation]) == 1,
                  "its window has no dilation");
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("the source", *in[1], Shape(scalar.type, places)));
  MISFOLD_RETURN_IF_ERROR(RequireShape("the init", *in[2], scalar));
  MISFOLD_RETURN_IF_ERROR(
      CheckSignature(*node.bodies[0], {scalar, scalar}, Shape(DType::kPred)));
  MISFOLD_RETURN_IF_ERROR(CheckCombiner(*node.bodies[1], in.first(1)));
  return *in[0];
}

absl::StatusOr<Tensor> EvaluateSelectAndScatter(const Node& node, Operands in,
                                                Evaluator& evaluator) {
  const Tensor& array = *in[0];
  ScalarBody select(*node.bodies[0], evaluator);
  ScalarBody scatter(*node.bodies[1], evaluator);
  Tensor result = Tensor::Filled(node.shape, (*in[2])[0]);
  std::map<int64_t, std::vector<ScalarBody::Update>> updates;
  const auto is_nan = [&](int64_t offset) {
    return IsFloat(array.type()) && std::isnan(array[offset].real());
  };
  const auto visit = [&](int64_t place, absl::Span<const int64_t> offsets) {
    int64_t chosen = kOnPadding;
    uint8_t marks = 0;
    for (int64_t offset : offsets) {
      if (offset == kOnPadding) continue;
      if (chosen == kOnPadding) {
        chosen = offset;
        continue;
      }
      const Element keep = select.Call({array[chosen], array[offset]})[0];
      marks |= keep.marks_as_choice();
      // With a NaN, select is not transitive, as the specification requires.
      if (is_nan(chosen) || is_nan(offset)) marks |= kUnspecified;
      if (keep.bits == 0) chosen = offset;
    }
    if (chosen == kOnPadding) return;
    updates[chosen].push_back({.row = {in[1]->At(place)}});
    for (int64_t offset : offsets) {
      if (offset != kOnPadding) result[offset].marks |= marks;
    }
  };
  MISFOLD_RETURN_IF_ERROR(ForEachWindow(node.attributes, array.dims(),
                                        Strides(array.dims()), in[1]->dims(),
                                        evaluator, visit));
  for (auto& [offset, rows] : updates) {
    const uint8_t marks = result[offset].inherited();
    result[offset] =
        scatter.ApplyInAnyOrder({result[offset]}, std::move(rows))[0].With(
            marks);
  }
  MISFOLD_RETURN_IF_ERROR(select.status());
  MISFOLD_RETURN_IF_ERROR(scatter.status());
  return result;
}

NodeId GenerateSelectAndScatter(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  Attributes window = NeutralWindow(shape.rank());
  for (int d = 0; d < shape.rank(); ++d) {
    if (draft.IsBusy(d, shape.rank()))
      GenerateWindowAxis(draft, d, shape.dims[d], /*dilate=*/false, window);
  }
  const absl::StatusOr<Ints> places = WindowPlaces(window, shape.dims);
  if (!places.ok()) return kNoNode;
  const auto direction = static_cast<int64_t>(
      draft.random().Pick({Direction::kGe, Direction::kLe}));
  const Op& monoid = GenerateMonoid(draft, shape.type);
  const NodeIds operands = {
      x, draft.Operand(Shape(shape.type, *places)),
      draft.Constant(
          Tensor::Filled(Shape(shape.type), monoid.identity(shape.type)))};
  return draft.Add(
      op, operands,
      {.attributes = std::move(window),
       .bodies = {draft.bodies().Get("compare", shape.type, direction),
                  draft.bodies().Get(monoid.name, shape.type)}});
}

}  // namespace

void AddSelectAndScatterOp(std::vector<Op>& ops) {
  ops.push_back({.name = "select-and-scatter",
                 .min_operands = 3,
                 .max_operands = 3,
                 .fields = WindowFields(/*per_axis=*/true),
                 .spelling = {{"window", Syntax::kWindow, 0, true},
                              {"select", Syntax::kBody, 0},
                              {"scatter", Syntax::kBody, 1}},
                 .bodies = 2,
                 .infer = InferSelectAndScatter,
                 .evaluate = EvaluateSelectAndScatter,
                 .generate = GenerateSelectAndScatter,
                 .weight = 4});
}

}  // namespace misfold
