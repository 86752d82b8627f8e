#include "ops/pad.h"

#include "ops/common.h"
#include "ops/families.h"
#include "ops/slice.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferPad(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("the padding value", *in[1], Shape(in[0]->type)));
  MISFOLD_REQUIRE(in[0]->rank() > 0, "HLO text cannot pad a scalar");
  for (const Ints& values : node.attributes)
    MISFOLD_RETURN_IF_ERROR(RequireEntries("padding", values, in[0]->rank()));
  Shape result = *in[0];
  for (int d = 0; d < result.rank(); ++d) {
    const int64_t interior = node.attributes[kPadInterior][d];
    MISFOLD_REQUIRE(interior >= 0, "interior padding is negative");
    int64_t& size = result.dims[d];
    size += node.attributes[kPadLow][d] + node.attributes[kPadHigh][d] +
            interior * std::max<int64_t>(size - 1, 0);
    MISFOLD_REQUIRE(size >= 0, "it crops more than all of dimension ", d);
  }
  return result;
}

absl::StatusOr<Tensor> EvaluatePad(const Node& node, Operands in,
                                   Evaluator& /*evaluator*/) {
  const Tensor& source = *in[0];
  Tensor result = Tensor::ForCopiesOf(node.shape, in);
  CopyRun(result.size(), *in[1], 0, 0, result, 0);
  // Along each axis, the elements from `first` to `last` are not cropped.
  const Ints source_strides = Strides(source.dims());
  Ints strides = Strides(node.shape.dims);
  Ints kept(source.rank());
  int64_t from = 0;
  int64_t to = 0;
  for (int d = 0; d < source.rank(); ++d) {
    const int64_t low = node.attributes[kPadLow][d];
    const int64_t step = node.attributes[kPadInterior][d] + 1;
    const int64_t room = node.shape.dims[d] - 1 - low;
    const int64_t first = low < 0 ? (step - 1 - low) / step : 0;
    const int64_t last = std::min(room / step, source.dims()[d] - 1);
    if (room < 0 || last < first) return result;
    kept[d] = last - first + 1;
    from += first * source_strides[d];
    to += (low + first * step) * strides[d];
    strides[d] *= step;
  }
  CopyStrided(kept, source, {from, source_strides}, result, {to, strides});
  return result;
}

NodeId GeneratePad(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  Attributes padding(3, Ints(shape.rank(), 0));
  for (int d = 0; d < shape.rank(); ++d) {
    if (draft.IsBusy(d, shape.rank())) {
      padding[kPadLow][d] = draft.Amount();
      padding[kPadHigh][d] = draft.Amount();
      padding[kPadInterior][d] = draft.Step() - 1;
    }
  }
  return draft.Add(op, {x, draft.Filler(shape.type)},
                   {.attributes = std::move(padding)});
}

NodeId SliceOffPadding(const Node& pad, Draft& draft, NodeId x) {
  Attributes slice = {pad.attributes[kPadLow], pad.shape.dims,
                      pad.attributes[kPadInterior]};
  for (int d = 0; d < pad.shape.rank(); ++d) {
    slice[kSliceStart][d] = std::max<int64_t>(slice[kSliceStart][d], 0);
    slice[kSliceLimit][d] -= std::max<int64_t>(pad.attributes[kPadHigh][d], 0);
    ++slice[kSliceStride][d];
  }
  return draft.Add("slice", {x}, {.attributes = std::move(slice)});
}

}  // namespace

void AddPadOp(std::vector<Op>& ops) {
  ops.push_back({.name = "pad",
                 .min_operands = 2,
                 .max_operands = 2,
                 .fields = {{.name = "low padding",
                             .per_axis = true,
                             .family = "edge padding"},
                            {.name = "high padding",
                             .per_axis = true,
                             .family = "edge padding"},
                            {.name = "interior padding", .per_axis = true}},
                 .spelling = {{"padding", Syntax::kPadding}},
                 .infer = InferPad,
                 .evaluate = EvaluatePad,
                 .generate = GeneratePad,
                 .weight = 70,
                 .undo = SliceOffPadding});
}

}  // namespace misfold
