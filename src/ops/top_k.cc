// The k largest or smallest elements along the last axis, and their indices.

#include "ops/top_k.h"

#include "ops/common.h"
#include "ops/families.h"
#include "ops/kit/value.h"
#include "ops/scalar_body.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferTopK(const Node& node, OperandShapes in) {
  Shape values = *in[0];
  const int64_t k = node.attribute(kTopCount);
  MISFOLD_REQUIRE(values.rank() > 0 && k >= 0 && k <= values.dims.back(),
                  values.ToString(), " has no last axis with ", k, " elements");
  values.dims.back() = k;
  return Shape::Tuple({values, values.WithType(DType::kS32)});
}

absl::StatusOr<Tensor> EvaluateTopK(const Node& node, Operands in,
                                    Evaluator& evaluator) {
  MISFOLD_ASSIGN_OR_RETURN(const Graph sort, TopKAsSort(node, in[0]->shape()));
  return evaluator.Call(sort, {*in[0]});
}

}  // namespace

absl::StatusOr<Graph> TopKAsSort(const Node& node, const Shape& shape) {
  const Body order = OrderingBody(
      *node.op->table, {shape.type, DType::kS32},
      node.attribute(kLargestFlag) != 0 ? Direction::kGt : Direction::kLt,
      /*is_total=*/IsFloat(shape.type));

  Builder builder(*node.op->table);
  const int64_t axis = shape.rank() - 1;
  const NodeId x = builder.Parameter(shape);
  const NodeId indices = builder.Add(
      "iota", {},
      {.attributes = {{axis}}, .shape = shape.WithType(DType::kS32)});
  const NodeId sorted = builder.Add(
      "sort", {x, indices}, {.attributes = {{axis}, {1}}, .bodies = {order}});
  const auto top = [&](int64_t part) {
    return kit::Value(builder, builder.TupleElement(sorted, part))
        .Sliced(axis, 0, node.attribute(kTopCount))
        .id();
  };
  const NodeId root = builder.Add("tuple", {top(0), top(1)});
  return std::move(builder).Finish(root);
}

void AddTopKOp(std::vector<Op>& ops) {
  ops.push_back({.name = "topk",
                 .domain = kNumberTypes,
                 .fields = {{.name = "k", .kind = FieldKind::kSize},
                            FlagField("largest")},
                 .spelling = {{"k", Syntax::kInt, kTopCount},
                              {"largest", Syntax::kChoice, kLargestFlag}},
                 .infer = InferTopK,
                 .evaluate = EvaluateTopK});
}

}  // namespace misfold
