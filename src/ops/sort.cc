#include "ir/verifier.h"
#include "ops/families.h"
#include "ops/scalar_body.h"
#include "value/enclosure.h"
#include "value/order.h"

namespace misfold {
namespace {

enum SortField { kSortAxis, kStableFlag };

absl::StatusOr<Shape> InferSort(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(RequireSameDims(in));
  MISFOLD_RETURN_IF_ERROR(
      RequireEntries("dimensions", node.attributes[kSortAxis], 1));
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("dimensions", node.attributes[kSortAxis], in[0]->rank()));
  std::vector<Shape> pairs;
  std::vector<Shape> results;
  for (const Shape* array : in) {
    pairs.insert(pairs.end(), 2, Shape(array->type));
    results.push_back(*array);
  }
  MISFOLD_RETURN_IF_ERROR(
      CheckSignature(*node.bodies[0], pairs, Shape(DType::kPred)));
  return Shape::Collate(std::move(results));
}

class LineSorter {
 public:
  LineSorter(const Node& node, Operands arrays, Evaluator& evaluator)
      : comparator_(*node.bodies[0], evaluator),
        arrays_(arrays),
        stable_(node.attribute(kStableFlag) != 0) {
    for (const Tensor* array : arrays) results_.emplace_back(array->shape());
  }

  // Sorts the elements at these offsets.
  void Sort(const std::vector<int64_t>& line) {
    marks_ = 0;
    std::vector<int64_t> order = line;
    MergeSort(absl::MakeSpan(order));
    for (size_t k = 0; k < line.size(); ++k) {
      for (size_t i = 0; i < arrays_.size(); ++i)
        results_[i][line[k]] = arrays_[i]->At(order[k]);
    }
    size_t first_tied = 0;
    for (size_t k = 1; k <= line.size(); ++k) {
      if (k < line.size() && Tied(order[k - 1], order[k])) continue;
      if (!stable_)
        AllowAnyOrder(
            absl::MakeConstSpan(line).subspan(first_tied, k - first_tied));
      first_tied = k;
    }
    for (Tensor& result : results_) {
      for (int64_t offset : line) result[offset].marks |= marks_;
    }
  }

  absl::StatusOr<Tensor> Finish() && {
    MISFOLD_RETURN_IF_ERROR(comparator_.status());
    return Tensor::Collate(std::move(results_));
  }

 private:
  bool Precedes(int64_t a, int64_t b) {
    absl::InlinedVector<Element, 4> pairs;
    for (const Tensor* array : arrays_)
      pairs.insert(pairs.end(), {array->At(a), array->At(b)});
    const Element answer = comparator_.Call(pairs)[0];
    marks_ |= answer.marks_as_choice();
    return answer.bits != 0;
  }

  // The standard library's sorts need a strict weak order. This comparator
  // comes from the graph and may not be one, so the sort is written out here.
  void MergeSort(absl::Span<int64_t> order) {
    if (order.size() < 2) return;
    const size_t middle = order.size() / 2;
    MergeSort(order.first(middle));
    MergeSort(order.subspan(middle));
    const std::vector<int64_t> left(order.begin(), order.begin() + middle);
    size_t right = middle;
    size_t next = 0;
    for (int64_t offset : left) {
      while (right < order.size() && Precedes(order[right], offset))
        order[next++] = order[right++];
      order[next++] = offset;
    }
  }

  // Of two neighbours in sorted order.
  bool Tied(int64_t a, int64_t b) {
    if (Precedes(b, a)) marks_ |= kUnspecified;  // The comparator is no order.
    if (Precedes(a, b)) return false;
    // A NaN that ties with a number ties with all numbers, which is no order.
    const Tensor& keys = *arrays_[0];
    if (IsFloat(keys.type()) &&
        std::isnan(keys[a].real()) != std::isnan(keys[b].real()))
      marks_ |= kUnspecified;
    return true;
  }

  // Each place of a tie may hold any of the tied elements.
  void AllowAnyOrder(absl::Span<const int64_t> tied) {
    if (tied.size() < 2) return;
    for (Tensor& result : results_) {
      Element any = result[tied[0]];
      for (int64_t offset : tied)
        any = Either(result.type(), any, result[offset]);
      for (int64_t offset : tied)
        result[offset] = Either(result.type(), result[offset], any);
    }
  }

  ScalarBody comparator_;
  Operands arrays_;
  bool stable_;
  std::vector<Tensor> results_;
  uint8_t marks_ = 0;  // For the whole line.
};

absl::StatusOr<Tensor> EvaluateSort(const Node& node, Operands in,
                                    Evaluator& evaluator) {
  const int64_t axis = node.attribute(kSortAxis);
  const Ints strides = Strides(in[0]->dims());
  Ints lines = in[0]->dims();
  std::vector<int64_t> line(std::exchange(lines[axis], 1));
  LineSorter sorter(node, in, evaluator);
  ForEachOffset(lines, 0, strides, [&](int64_t /*line_number*/, int64_t base) {
    for (int64_t k = 0; k < std::ssize(line); ++k)
      line[k] = base + k * strides[axis];
    sorter.Sort(line);
  });
  return std::move(sorter).Finish();
}

NodeId GenerateSort(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  NodeIds operands = {x};
  if (draft.Percent(40))
    operands.push_back(draft.Operand(
        shape.WithType(draft.Type(kArrayTypes).value_or(shape.type))));
  if (draft.Percent(30)) std::swap(operands.front(), operands.back());
  std::vector<DType> types;
  for (NodeId operand : operands) types.push_back(draft.shape(operand).type);
  const Body order =
      OrderingBody(draft.ops(), types,
                   draft.random().Pick({Direction::kLt, Direction::kGt}));
  return SomePart(draft,
                  draft.Add(op, operands,
                            {.attributes = {{draft.FocusAxis(shape.rank())},
                                            {draft.Percent(70) ? 1 : 0}},
                             .bodies = {order}}));
}

}  // namespace

void AddSortOp(std::vector<Op>& ops) {
  ops.push_back({.name = "sort",
                 .max_operands = kAnyNumber,
                 .fields = {AxesField("dimension"), FlagField("stable")},
                 .spelling = {{"dimensions", Syntax::kInts, kSortAxis},
                              {"is_stable", Syntax::kChoice, kStableFlag, true},
                              {"to_apply", Syntax::kBody}},
                 .bodies = 1,
                 .infer = InferSort,
                 .evaluate = EvaluateSort,
                 .generate = GenerateSort,
                 .weight = 8});
}

}  // namespace misfold
