#include "ops/families.h"
#include "ops/indexing.h"

namespace misfold {
namespace {

constexpr int kSliceSizes = kIndexingFieldCount;

absl::StatusOr<Shape> InferGather(const Node& node, OperandShapes in) {
  MISFOLD_ASSIGN_OR_RETURN(Ints dims,
                           WindowsDims(node.attributes, *in[0], *in[1],
                                       node.attributes[kSliceSizes]));
  return Shape(in[0]->type, std::move(dims));
}

absl::StatusOr<Tensor> EvaluateGather(const Node& node, Operands in,
                                      Evaluator& /*evaluator*/) {
  const Tensor& array = *in[0];
  const Ints& sizes = node.attributes[kSliceSizes];
  // An empty slice has no element to give.
  if (Product(sizes) == 0)
    return Tensor::Filled(node.shape,
                          Element::Of(node.shape.type, 0).With(kUnspecified));
  const Ints strides = Strides(array.dims());
  const Ints window_axes = WindowAxesOfArray(node.attributes, array.rank());
  const Ints window_dims = Take(sizes, window_axes);
  const Ints read_strides = Take(strides, window_axes);
  const Ints write_strides =
      Take(Strides(node.shape.dims), node.attributes[kWindowAxes]);
  // The marks of an index pass to its window.
  Tensor result = in[1]->Marks() == 0
                      ? Tensor::ForCopiesOf(node.shape, {&array})
                      : Tensor(node.shape);
  const bool kept_promise = ForEachWindowStart(
      node.attributes, array.rank(), *in[1], node.shape.dims,
      [&](const WindowStart& start) {
        int64_t base = 0;
        for (int d = 0; d < array.rank(); ++d)
          base += strides[d] * std::clamp<int64_t>(start.position[d], 0,
                                                   array.dims()[d] - sizes[d]);
        CopyStrided(window_dims, array, {base, read_strides}, result,
                    {start.offset, write_strides});
        if (start.marks == 0) return;
        ForEachOffset(window_dims, start.offset, write_strides,
                      [&](int64_t /*i*/, int64_t offset) {
                        result[offset].marks |= start.marks;
                      });
      });
  return kept_promise ? result : result.Clone(kUnspecified);
}

NodeId GenerateGather(const Op& op, Draft& draft, NodeId x) {
  if (draft.shape(x).rank() == 0) return kNoNode;
  GeneratedIndexing indexing = GenerateIndexing(draft, draft.shape(x));
  indexing.fields.push_back(indexing.sizes);
  return draft.Add(op, {x, indexing.indices},
                   {.attributes = std::move(indexing.fields)});
}

void LinkGather(const Node& node, OperandShapes in, AxisLinks& links) {
  LinkIndexing(node.attributes, in, 1, kResult, node.shape.rank(), links);
  for (int d = 0; d < in[0]->rank(); ++d)
    links.LinkEntry({0, d}, kSliceSizes, d);
}

}  // namespace

void AddGatherOp(std::vector<Op>& ops) {
  std::vector<Field> fields = IndexingFields(1, kResult);
  fields.push_back({.name = "slice sizes", .kind = FieldKind::kSize});
  ops.push_back(
      {.name = "gather",
       .min_operands = 2,
       .max_operands = 2,
       .fields = std::move(fields),
       .spelling = {{"offset_dims", Syntax::kInts, kWindowAxes},
                    {"collapsed_slice_dims", Syntax::kInts, kCollapsedAxes},
                    {"start_index_map", Syntax::kInts, kIndexedAxes},
                    {"operand_batching_dims", Syntax::kInts, kArrayBatchAxes,
                     true},
                    {"start_indices_batching_dims", Syntax::kInts,
                     kIndexBatchAxes, true},
                    {"index_vector_dim", Syntax::kInt, kVectorAxis},
                    {"slice_sizes", Syntax::kInts, kSliceSizes},
                    {"indices_are_sorted", Syntax::kChoice, kSortedFlag, true}},
       .infer = InferGather,
       .evaluate = EvaluateGather,
       .generate = GenerateGather,
       .weight = 36,
       .link_axes = LinkGather,
       .refit = RefitSliceSizes});
}

}  // namespace misfold
