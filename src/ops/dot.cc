#include "ops/families.h"
#include "ops/product.h"
#include "value/contraction.h"

namespace misfold {
namespace {

enum DotField { kLhsBatch, kRhsBatch, kLhsContracting, kRhsContracting };

// The axes of one operand, by their part in the product.
struct DotAxes {
  DotAxes(const Node& node, int side, int rank)
      : batch(node.attributes[kLhsBatch + side]),
        contracting(node.attributes[kLhsContracting + side]),
        free(OtherAxes(rank, Concat(batch, contracting))) {}

  Ints batch;
  Ints contracting;
  Ints free;
};

absl::StatusOr<Shape> InferDot(const Node& node, OperandShapes in) {
  MISFOLD_ASSIGN_OR_RETURN(const DType type, ProductType(node, in));
  const DotAxes lhs(node, 0, in[0]->rank());
  const DotAxes rhs(node, 1, in[1]->rank());
  MISFOLD_RETURN_IF_ERROR(RequireAxes("lhs batch and contracting dimensions",
                                      Concat(lhs.batch, lhs.contracting),
                                      in[0]->rank()));
  MISFOLD_RETURN_IF_ERROR(RequireAxes("rhs batch and contracting dimensions",
                                      Concat(rhs.batch, rhs.contracting),
                                      in[1]->rank()));
  const Ints batch = Take(in[0]->dims, lhs.batch);
  MISFOLD_REQUIRE(batch == Take(in[1]->dims, rhs.batch),
                  "the batch dimensions differ in size");
  MISFOLD_REQUIRE(
      Take(in[0]->dims, lhs.contracting) == Take(in[1]->dims, rhs.contracting),
      "the contracting dimensions differ in size");
  return Shape(type, Concat(Concat(batch, Take(in[0]->dims, lhs.free)),
                            Take(in[1]->dims, rhs.free)));
}

absl::StatusOr<Tensor> EvaluateDot(const Node& node, Operands in,
                                   Evaluator& evaluator) {
  const DotAxes lhs(node, 0, in[0]->rank());
  const DotAxes rhs(node, 1, in[1]->rank());
  ContractionSize size = {
      .rows = Product(Take(in[0]->dims(), lhs.free)),
      .columns = Product(Take(in[1]->dims(), rhs.free)),
      .depth = Product(Take(in[0]->dims(), lhs.contracting))};
  MISFOLD_RETURN_IF_ERROR(
      evaluator.Spend(node.shape.element_count() * size.depth));
  const Numerics numerics = evaluator.numerics();
  const Tensor rows =
      Transposed(Converted(*in[0], node.shape.type, numerics),
                 Concat(Concat(lhs.batch, lhs.free), lhs.contracting));
  Tensor columns = Converted(*in[1], node.shape.type, numerics);
  Tensor result =
      ForContraction(numerics, node.shape, size.depth, rows, columns);
  size.is_depth_first =
      result.is_packed() &&
      absl::c_is_sorted(Concat(Concat(rhs.batch, rhs.contracting), rhs.free));
  if (!size.is_depth_first)
    columns = Transposed(columns,
                         Concat(Concat(rhs.batch, rhs.free), rhs.contracting));
  for (int64_t batch = 0; batch * size.rows * size.columns < result.size();
       ++batch) {
    evaluator.Contract(size, {rows, batch * size.rows * size.depth},
                       {columns, batch * size.columns * size.depth}, result,
                       batch * size.rows * size.columns);
  }
  return result;
}

NodeId GenerateDot(const Op& op, Draft& draft, NodeId x) {
  Random& random = draft.random();
  const Shape shape = draft.shape(x);
  if (shape.type == DType::kPred) return kNoNode;
  Ints axes = draft.Permutation(shape.rank());
  const int64_t contracted =
      std::min<int64_t>(random.Pick({0, 1, 1, 1, 1, 1, 2}), shape.rank());
  const int64_t batched = std::min<int64_t>(random.Pick({0, 0, 0, 1, 1, 2}),
                                            shape.rank() - contracted);
  const Ints batch(axes.begin(), axes.begin() + batched);
  const Ints contracting(axes.end() - contracted, axes.end());
  const Ints other_dims = Concat(Take(shape.dims, Concat(batch, contracting)),
                                 draft.Dims(random.Pick({0, 1, 1, 1, 2})));
  const Ints position = draft.Permutation(static_cast<int>(other_dims.size()));
  const NodeId other = draft.Operand(
      Shape(shape.type, Take(other_dims, InversePermutation(position))));
  NodeIds operands = {x, other};
  Attributes dimensions = {
      batch, Ints(position.begin(), position.begin() + batched), contracting,
      Ints(position.begin() + batched,
           position.begin() + batched + contracted)};
  if (draft.Percent(40)) {
    std::swap(operands[0], operands[1]);
    std::swap(dimensions[kLhsBatch], dimensions[kRhsBatch]);
    std::swap(dimensions[kLhsContracting], dimensions[kRhsContracting]);
  }
  return draft.Add(op, operands,
                   {.attributes = std::move(dimensions),
                    .shape = GenerateProductType(draft, shape.type)});
}

void LinkDot(const Node& node, OperandShapes in, AxisLinks& links) {
  const DotAxes lhs(node, 0, in[0]->rank());
  const DotAxes rhs(node, 1, in[1]->rank());
  const Ints lhs_shared = Concat(lhs.batch, lhs.contracting);
  const Ints rhs_shared = Concat(rhs.batch, rhs.contracting);
  for (size_t k = 0; k < std::min(lhs_shared.size(), rhs_shared.size()); ++k)
    links.Link({0, lhs_shared[k]}, {1, rhs_shared[k]});
  int next = 0;
  for (int64_t axis : Concat(lhs.batch, lhs.free))
    links.Link({0, axis}, {kResult, next++});
  for (int64_t axis : rhs.free) links.Link({1, axis}, {kResult, next++});
}

}  // namespace

void AddDotOp(std::vector<Op>& ops) {
  ops.push_back(
      {.name = "dot",
       .min_operands = 2,
       .max_operands = 2,
       .fields = {AxesField("lhs batch dimensions", 0),
                  AxesField("rhs batch dimensions", 1),
                  AxesField("lhs contracting dimensions", 0),
                  AxesField("rhs contracting dimensions", 1)},
       .spelling = {{"lhs_batch_dims", Syntax::kInts, kLhsBatch, true},
                    {"lhs_contracting_dims", Syntax::kInts, kLhsContracting,
                     true},
                    {"rhs_batch_dims", Syntax::kInts, kRhsBatch, true},
                    {"rhs_contracting_dims", Syntax::kInts, kRhsContracting,
                     true}},
       .infer = InferDot,
       .evaluate = EvaluateDot,
       .generate = GenerateDot,
       .weight = 44,
       .link_axes = LinkDot,
       .rounding = Rounding::kUnlessExact});
}

}  // namespace misfold
