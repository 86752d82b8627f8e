// dynamic-slice and dynamic-update-slice.

#include "ops/common.h"
#include "ops/families.h"

namespace misfold {
namespace {

absl::Status CheckStarts(OperandShapes starts, const Ints& sizes,
                         const Shape& array) {
  MISFOLD_REQUIRE(std::ssize(starts) == array.rank(),
                  "it needs one start index for each of ", array.rank(),
                  " dimension(s)");
  MISFOLD_RETURN_IF_ERROR(RequireEntries("the slice", sizes, array.rank()));
  for (int d = 0; d < array.rank(); ++d) {
    MISFOLD_REQUIRE(IsInteger(starts[d]->type),
                    "a start index must be an integer");
    MISFOLD_RETURN_IF_ERROR(
        RequireShape("each start index", *starts[d], Shape(starts[0]->type)));
    MISFOLD_REQUIRE(sizes[d] >= 0 && sizes[d] <= array.dims[d], "size ",
                    sizes[d], " does not fit dimension ", d, " of ",
                    array.ToString());
  }
  return absl::OkStatus();
}

struct ClampedStart {
  int64_t offset = 0;
  uint8_t marks = 0;
};

ClampedStart ClampStart(Operands starts, const Ints& sizes,
                        const Tensor& array) {
  const Ints strides = Strides(array.dims());
  ClampedStart start;
  for (int d = 0; d < array.rank(); ++d) {
    const Element& index = (*starts[d])[0];
    const int64_t last = array.dims()[d] - sizes[d];
    start.offset +=
        strides[d] * static_cast<int64_t>(std::clamp<WideInt>(
                         index.integer(starts[d]->type()), 0, last));
    if (last > 0) start.marks |= index.marks_as_choice();
  }
  return start;
}

absl::StatusOr<Shape> InferDynamicSlice(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      CheckStarts(in.subspan(1), node.attributes[0], *in[0]));
  return Shape(in[0]->type, node.attributes[0]);
}

absl::StatusOr<Tensor> EvaluateDynamicSlice(const Node& node, Operands in,
                                            Evaluator& /*evaluator*/) {
  const ClampedStart start = ClampStart(in.subspan(1), node.shape.dims, *in[0]);
  const Tensor slice = ReadStrided(*in[0], node.shape.dims, start.offset,
                                   Strides(in[0]->dims()));
  return start.marks == 0 ? slice : slice.Clone(start.marks);
}

absl::StatusOr<Shape> InferDynamicUpdateSlice(const Node& /*node*/,
                                              OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("the update", *in[1], in[1]->WithType(in[0]->type)));
  MISFOLD_RETURN_IF_ERROR(CheckStarts(in.subspan(2), in[1]->dims, *in[0]));
  return *in[0];
}

absl::StatusOr<Tensor> EvaluateDynamicUpdateSlice(const Node& /*node*/,
                                                  Operands in,
                                                  Evaluator& /*evaluator*/) {
  const ClampedStart start = ClampStart(in.subspan(2), in[1]->dims(), *in[0]);
  Tensor result = Tensor::ForCopiesOf(in[0]->shape(), in.first(2));
  CopyRun(result.size(), *in[0], 0, 1, result, 0);
  WriteStrided(*in[1], start.offset, Strides(result.dims()), result);
  return start.marks == 0 ? result : result.Clone(start.marks);
}

Ints SmallerDims(Draft& draft, Ints dims) {
  const int rank = static_cast<int>(dims.size());
  for (int d = 0; d < rank; ++d) {
    if (dims[d] > 1 && draft.IsBusy(d, rank))
      dims[d] = draft.random().Pick<int64_t>(
          {1, dims[d] - 1,
           draft.random().Between(1, std::min<int64_t>(dims[d], 6))});
  }
  return dims;
}

// The start indices of an earlier slice or update of this array, if any.
NodeIds EarlierStarts(const Graph& graph, NodeId array) {
  const int rank = graph[array].shape.rank();
  for (const Node& node : graph.nodes) {
    const bool is_dynamic = node.op->infer == InferDynamicSlice ||
                            node.op->infer == InferDynamicUpdateSlice;
    if (is_dynamic && graph[node.operands[0]].shape == graph[array].shape)
      return {node.operands.end() - rank, node.operands.end()};
  }
  return {};
}

void AppendStarts(Draft& draft, const Ints& sizes, NodeIds& operands) {
  const Shape array = draft.shape(operands[0]);
  const NodeIds earlier = draft.Percent(50) && operands[0] != kNoNode
                              ? EarlierStarts(draft.graph(), operands[0])
                              : NodeIds{};
  operands.insert(operands.end(), earlier.begin(), earlier.end());
  const Shape index(draft.IndexType());
  for (int d = 0; earlier.empty() && d < array.rank(); ++d) {
    const bool covers_axis = sizes[d] == array.dims[d];
    operands.push_back(covers_axis && draft.Percent(60)
                           ? draft.Splat(index, 0)
                           : draft.Indices(index, array.dims[d]));
  }
}

NodeId GenerateDynamicSlice(const Op& op, Draft& draft, NodeId x) {
  const Ints sizes = SmallerDims(draft, draft.shape(x).dims);
  if (sizes.empty()) return kNoNode;
  NodeIds operands = {x};
  AppendStarts(draft, sizes, operands);
  return draft.Add(op, operands, {.attributes = {sizes}});
}

NodeId WriteBack(const Node& slice, Draft& draft, NodeId x) {
  NodeIds operands = slice.operands;
  operands.insert(operands.begin() + 1, x);
  return draft.Add("dynamic-update-slice", operands);
}

NodeId ReadBack(const Node& update, Draft& draft, NodeId x) {
  NodeIds operands(update.operands.begin() + 1, update.operands.end());
  const Ints sizes = draft.shape(std::exchange(operands[0], x)).dims;
  return draft.Add("dynamic-slice", operands, {.attributes = {sizes}});
}

NodeId GenerateDynamicUpdateSlice(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  const auto fits_in = [](const Shape& small, const Shape& large) {
    return small.type == large.type && small != large &&
           absl::c_equal(small.dims, large.dims, std::less_equal<>());
  };
  NodeIds operands;
  if (draft.Percent(50)) {
    const NodeId update = draft.MaybeExisting(
        35, [&](const Shape& other) { return fits_in(other, shape); });
    operands = {x, update != kNoNode
                       ? update
                       : draft.Operand(Shape(shape.type,
                                             SmallerDims(draft, shape.dims)))};
  } else {
    const NodeId array = draft.MaybeExisting(
        65, [&](const Shape& other) { return fits_in(shape, other); });
    Shape larger = shape;
    for (int d = 0; d < shape.rank(); ++d)
      larger.dims[d] +=
          draft.IsBusy(d, shape.rank()) ? draft.random().Between(1, 3) : 0;
    operands = {array != kNoNode ? array : draft.Leaf(larger), x};
  }
  if (absl::c_linear_search(operands, kNoNode)) return kNoNode;
  AppendStarts(draft, draft.shape(operands[1]).dims, operands);
  return draft.Add(op, operands);
}

void LinkStarts(const Node& node, OperandShapes in, AxisLinks& links) {
  links.LinkAligned();
  for (int d = 0; d < in[0]->rank(); ++d) {
    const int start = node.op->min_operands + d;
    if (start < std::ssize(in)) links.LinkOperand({0, d}, start);
  }
}

}  // namespace

void AddDynamicSliceOps(std::vector<Op>& ops) {
  ops.push_back({.name = "dynamic-slice",
                 .max_operands = kAnyNumber,
                 .fields = {{.name = "sizes",
                             .kind = FieldKind::kSize,
                             .per_axis = true}},
                 .spelling = {{"dynamic_slice_sizes", Syntax::kInts}},
                 .infer = InferDynamicSlice,
                 .evaluate = EvaluateDynamicSlice,
                 .generate = GenerateDynamicSlice,
                 .weight = 40,
                 .undo = WriteBack,
                 .link_axes = LinkStarts,
                 .refit = RefitSliceSizes});
  ops.push_back({.name = "dynamic-update-slice",
                 .min_operands = 2,
                 .max_operands = kAnyNumber,
                 .infer = InferDynamicUpdateSlice,
                 .evaluate = EvaluateDynamicUpdateSlice,
                 .generate = GenerateDynamicUpdateSlice,
                 .weight = 44,
                 .undo = ReadBack,
                 .link_axes = LinkStarts});
}

}  // namespace misfold
