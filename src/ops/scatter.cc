// scatter. Its operands are N arrays, the indices, and N updates.

#include "ops/scatter.h"

#include <map>

#include "ops/families.h"
#include "ops/indexing.h"
#include "ops/scalar_body.h"

namespace misfold {
namespace {

constexpr int kUniqueFlag = kIndexingFieldCount;

absl::StatusOr<Shape> InferScatter(const Node& node, OperandShapes in) {
  MISFOLD_REQUIRE(in.size() % 2 == 1, "it needs one update for each array");
  const size_t count = in.size() / 2;
  const OperandShapes arrays = in.first(count);
  const OperandShapes updates = in.last(count);
  MISFOLD_RETURN_IF_ERROR(RequireSameDims(arrays));
  MISFOLD_RETURN_IF_ERROR(RequireAxes(
      "update_window_dims", node.attributes[kWindowAxes], updates[0]->rank()));
  const Ints sizes =
      UpdateSizes(node.attributes, in[0]->dims, updates[0]->dims);
  MISFOLD_ASSIGN_OR_RETURN(
      const Ints dims, WindowsDims(node.attributes, *in[0], *in[count], sizes));
  std::vector<Shape> results;
  for (size_t i = 0; i < count; ++i) {
    MISFOLD_RETURN_IF_ERROR(
        RequireShape("the update", *updates[i], Shape(arrays[i]->type, dims)));
    results.push_back(*arrays[i]);
  }
  MISFOLD_RETURN_IF_ERROR(CheckCombiner(*node.bodies[0], arrays));
  return Shape::Collate(std::move(results));
}

class Scattering {
 public:
  Scattering(const Node& node, Operands in, Evaluator& evaluator,
             bool may_drop_windows)
      : body_(*node.bodies[0], evaluator),
        updates_(in.last(in.size() / 2)),
        dims_(in[0]->dims()),
        strides_(Strides(dims_)),
        sizes_(UpdateSizes(node.attributes, dims_, updates_[0]->dims())),
        update_strides_(dims_.size(), 0),
        promises_unique_(node.attribute(kUniqueFlag) != 0),
        may_drop_windows_(may_drop_windows) {
    for (const Tensor* array : in.first(updates_.size()))
      results_.push_back(array->Clone());
    const Ints axes = WindowAxesOfArray(node.attributes, in[0]->rank());
    const Ints strides = Strides(updates_[0]->dims());
    for (size_t k = 0; k < axes.size(); ++k)
      update_strides_[axes[k]] = strides[node.attributes[kWindowAxes][k]];
  }

  void Apply(const WindowStart& start) {
    marks_ |= start.marks;
    Ints last_cell = sizes_;
    for (int64_t& size : last_cell) --size;
    const bool whole =
        Inside(start, Ints(sizes_.size(), 0)) && Inside(start, last_cell);
    Ints cell(sizes_.size(), 0);
    for (int64_t remaining = Product(sizes_); remaining > 0;
         --remaining, Advance(cell, sizes_)) {
      if (!Inside(start, cell)) continue;
      const int64_t offset =
          Dot(start.position, strides_) + Dot(cell, strides_);
      // The specification applies the part of a window that is inside. Every
      // XLA back end drops the whole window, and JAX relies on that.
      pending_[offset].push_back(
          {.row = RowAt(updates_, start.offset + Dot(cell, update_strides_)),
           .may_be_dropped = may_drop_windows_ && !whole});
    }
  }

  absl::StatusOr<Tensor> Finish(uint8_t marks) && {
    for (auto& [offset, updates] : pending_) Update(offset, std::move(updates));
    MISFOLD_RETURN_IF_ERROR(body_.status());
    const Tensor result = Tensor::Collate(std::move(results_));
    return (marks | marks_) == 0 ? result : result.Clone(marks | marks_);
  }

 private:
  bool Inside(const WindowStart& start, const Ints& cell) const {
    for (size_t d = 0; d < cell.size(); ++d) {
      if (start.position[d] + cell[d] < 0 ||
          start.position[d] + cell[d] >= dims_[d])
        return false;
    }
    return true;
  }

  void Update(int64_t offset, std::vector<ScalarBody::Update> updates) {
    const auto is_applied = [](const ScalarBody::Update& update) {
      return !update.may_be_dropped;
    };
    if (promises_unique_ && absl::c_count_if(updates, is_applied) > 1)
      marks_ |= kUnspecified;
    Row current;
    for (const Tensor& result : results_) current.push_back(result[offset]);
    const Row row = body_.ApplyInAnyOrder(current, std::move(updates));
    for (size_t i = 0; i < row.size(); ++i) results_[i][offset] = row[i];
  }

  ScalarBody body_;
  Operands updates_;
  Ints dims_;
  Ints strides_;
  Ints sizes_;
  Ints update_strides_;
  bool promises_unique_;
  bool may_drop_windows_;
  std::map<int64_t, std::vector<ScalarBody::Update>> pending_;
  std::vector<Tensor> results_;
  uint8_t marks_ = 0;  // For every element.
};

template <bool kMayDropWindows>
absl::StatusOr<Tensor> EvaluateScatter(const Node& node, Operands in,
                                       Evaluator& evaluator) {
  MISFOLD_RETURN_IF_ERROR(evaluator.Spend(in.back()->size()));
  Scattering scattering(node, in, evaluator, kMayDropWindows);
  const bool kept_promise = ForEachWindowStart(
      node.attributes, in[0]->rank(), *in[in.size() / 2], in.back()->dims(),
      [&](const WindowStart& start) { scattering.Apply(start); });
  return std::move(scattering).Finish(kept_promise ? 0 : kUnspecified);
}

NodeId GenerateScatter(const Op& op, Draft& draft, NodeId x) {
  const Shape array = draft.shape(x);
  if (array.rank() == 0) return kNoNode;
  GeneratedIndexing indexing = GenerateIndexing(draft, array);
  const absl::StatusOr<Ints> dims = WindowsDims(
      indexing.fields, array, draft.shape(indexing.indices), indexing.sizes);
  if (!dims.ok()) return kNoNode;
  indexing.fields.push_back({draft.Percent(8) ? 1 : 0});
  const Body body =
      draft.Percent(30)
          ? OverwritingBody(draft.ops(), array.type)
          : draft.bodies().Get(GenerateMonoid(draft, array.type).name,
                               array.type);
  return draft.Add(
      op, {x, indexing.indices, draft.Operand(Shape(array.type, *dims))},
      {.attributes = std::move(indexing.fields), .bodies = {body}});
}

void LinkScatter(const Node& node, OperandShapes in, AxisLinks& links) {
  const int count = static_cast<int>(in.size() / 2);
  LinkIndexing(node.attributes, in, count, count + 1, in.back()->rank(), links);
  for (int i = 0; i < count; ++i) {
    for (int d = 0; d < in[0]->rank(); ++d) links.Link({i, d}, {kResult, d});
    for (int d = 0; d < in.back()->rank(); ++d)
      links.Link({count + 1 + i, d}, {count + 1, d});
  }
}

}  // namespace

Ints UpdateSizes(const Attributes& fields, const Ints& array_dims,
                 const Ints& update_dims) {
  Ints sizes;
  for (int64_t size : array_dims) sizes.push_back(std::min<int64_t>(size, 1));
  const Ints axes =
      WindowAxesOfArray(fields, static_cast<int>(array_dims.size()));
  for (size_t k = 0; k < std::min(axes.size(), fields[kWindowAxes].size()); ++k)
    sizes[axes[k]] = update_dims[fields[kWindowAxes][k]];
  return sizes;
}

absl::StatusOr<Tensor> EvaluateScatterByElement(const Node& node, Operands in,
                                                Evaluator& evaluator) {
  return EvaluateScatter<false>(node, in, evaluator);
}

bool CanScatterInPart(const Node& node, OperandShapes in) {
  const Ints sizes = UpdateSizes(node.attributes, in[0]->dims, in.back()->dims);
  return absl::c_any_of(node.attributes[kIndexedAxes],
                        [&](int64_t axis) { return sizes[axis] > 1; });
}

void AddScatterOp(std::vector<Op>& ops) {
  std::vector<Field> fields = IndexingFields(1, 2);
  fields.push_back(FlagField("unique indices"));
  ops.push_back(
      {.name = "scatter",
       .min_operands = 3,
       .max_operands = kAnyNumber,
       .fields = std::move(fields),
       .spelling = {{"update_window_dims", Syntax::kInts, kWindowAxes},
                    {"inserted_window_dims", Syntax::kInts, kCollapsedAxes},
                    {"scatter_dims_to_operand_dims", Syntax::kInts,
                     kIndexedAxes},
                    {"input_batching_dims", Syntax::kInts, kArrayBatchAxes,
                     true},
                    {"scatter_indices_batching_dims", Syntax::kInts,
                     kIndexBatchAxes, true},
                    {"index_vector_dim", Syntax::kInt, kVectorAxis},
                    {"indices_are_sorted", Syntax::kChoice, kSortedFlag, true},
                    {"unique_indices", Syntax::kChoice, kUniqueFlag, true},
                    {"to_apply", Syntax::kBody}},
       .bodies = 1,
       .infer = InferScatter,
       .evaluate = EvaluateScatter<true>,
       .generate = GenerateScatter,
       .weight = 24,
       .link_axes = LinkScatter});
}

}  // namespace misfold
