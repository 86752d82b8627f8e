// slice and concatenate.

#include "ops/slice.h"

#include "ops/common.h"
#include "ops/families.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferSlice(const Node& node, OperandShapes in) {
  for (const Ints& values : node.attributes)
    MISFOLD_RETURN_IF_ERROR(RequireEntries("slice", values, in[0]->rank()));
  Shape result = *in[0];
  for (int d = 0; d < result.rank(); ++d) {
    const int64_t start = node.attributes[kSliceStart][d];
    const int64_t limit = node.attributes[kSliceLimit][d];
    const int64_t stride = node.attributes[kSliceStride][d];
    MISFOLD_REQUIRE(0 <= start && start <= limit && limit <= result.dims[d],
                    "[", start, ":", limit, "] does not lie in dimension ", d,
                    " of size ", result.dims[d]);
    MISFOLD_REQUIRE(stride >= 1, "a stride must be at least 1");
    result.dims[d] = (limit - start + stride - 1) / stride;
  }
  return result;
}

absl::StatusOr<Tensor> EvaluateSlice(const Node& node, Operands in,
                                     Evaluator& /*evaluator*/) {
  Ints strides = Strides(in[0]->dims());
  const int64_t base = Dot(node.attributes[kSliceStart], strides);
  for (int d = 0; d < node.shape.rank(); ++d)
    strides[d] *= node.attributes[kSliceStride][d];
  return ReadStrided(*in[0], node.shape.dims, base, strides);
}

NodeId GenerateSlice(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  Attributes slice = {Ints(shape.rank(), 0), shape.dims, Ints(shape.rank(), 1)};
  for (int d = 0; d < shape.rank(); ++d) {
    const int64_t size = shape.dims[d];
    if (size == 0 || !draft.IsBusy(d, shape.rank())) continue;
    const int64_t start = draft.Percent(70)
                              ? std::min(std::abs(draft.Amount()), size - 1)
                              : draft.random().Below(size);
    const int64_t limit =
        draft.Percent(20) ? start + 1 : size - std::abs(draft.Amount());
    slice[kSliceStart][d] = start;
    slice[kSliceLimit][d] =
        draft.Percent(1) ? start : std::max(limit, start + 1);
    slice[kSliceStride][d] = draft.Step();
  }
  return draft.Add(op, {x}, {.attributes = std::move(slice)});
}

void RefitSlice(Node& node, OperandShapes in) {
  Ints& starts = node.attributes[kSliceStart];
  Ints& limits = node.attributes[kSliceLimit];
  for (size_t d = 0;
       d < std::min({starts.size(), limits.size(), in[0]->dims.size()}); ++d) {
    if (limits[d] <= in[0]->dims[d]) continue;
    limits[d] = in[0]->dims[d];
    starts[d] = std::min(starts[d], std::max<int64_t>(limits[d] - 1, 0));
  }
}

absl::StatusOr<Shape> InferConcatenate(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(RequireEntries("dimensions", node.attributes[0], 1));
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("dimensions", node.attributes[0], in[0]->rank()));
  const int64_t axis = node.attribute(0);
  Shape result = *in[0];
  int64_t total = 0;
  for (const Shape* part : in) {
    if (part->rank() == result.rank()) result.dims[axis] = part->dims[axis];
    MISFOLD_RETURN_IF_ERROR(RequireShape("each operand", *part, result));
    total += part->dims[axis];
  }
  result.dims[axis] = total;
  return result;
}

absl::StatusOr<Tensor> EvaluateConcatenate(const Node& node, Operands in,
                                           Evaluator& /*evaluator*/) {
  const int64_t axis = node.attribute(0);
  const Ints strides = Strides(node.shape.dims);
  Tensor result = Tensor::ForCopiesOf(node.shape, in);
  int64_t position = 0;
  for (const Tensor* part : in) {
    WriteStrided(*part, position * strides[axis], strides, result);
    position += part->dims()[axis];
  }
  return result;
}

NodeId GenerateConcatenate(const Op& op, Draft& draft, NodeId x) {
  Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  const int64_t axis = draft.Percent(75) ? draft.FocusAxis(shape.rank())
                                         : draft.random().Below(shape.rank());
  NodeIds operands = {x};
  for (int more = draft.random().Pick({0, 1, 1, 1, 1, 1, 2, 2, 3}); more > 0;
       --more) {
    const NodeId existing = draft.MaybeExisting(50, [&](const Shape& other) {
      if (other.rank() == shape.rank()) shape.dims[axis] = other.dims[axis];
      return other == shape;
    });
    shape.dims[axis] = draft.Extent();
    operands.push_back(existing != kNoNode ? existing : draft.Leaf(shape));
  }
  draft.random().Shuffle(operands);
  return draft.Add(op, operands, {.attributes = {{axis}}});
}

}  // namespace

void AddSliceOps(std::vector<Op>& ops) {
  ops.push_back(
      {.name = "slice",
       .fields = {{.name = "start", .per_axis = true},
                  {.name = "limit", .kind = FieldKind::kSize, .per_axis = true},
                  {.name = "stride", .neutral = 1, .per_axis = true}},
       .spelling = {{"slice", Syntax::kSlice}},
       .infer = InferSlice,
       .evaluate = EvaluateSlice,
       .generate = GenerateSlice,
       .weight = 50,
       .refit = RefitSlice});
  ops.push_back({.name = "concatenate",
                 .max_operands = kAnyNumber,
                 .fields = {AxesField("dimension")},
                 .spelling = {{"dimensions", Syntax::kInts}},
                 .infer = InferConcatenate,
                 .evaluate = EvaluateConcatenate,
                 .generate = GenerateConcatenate,
                 .weight = 34});
}

}  // namespace misfold
