// Ops without operands: parameter, constant and iota.

#include "ops/common.h"
#include "ops/families.h"
#include "value/rounding.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferParameter(const Node& node, OperandShapes /*in*/) {
  MISFOLD_REQUIRE(node.attribute(0) >= 0, "its number is negative");
  return node.shape;
}

absl::StatusOr<Shape> InferConstant(const Node& node, OperandShapes /*in*/) {
  MISFOLD_REQUIRE(node.literal.has_value(), "it has no value");
  return node.literal.shape();
}

absl::StatusOr<Tensor> EvaluateConstant(const Node& node, Operands /*in*/,
                                        Evaluator& /*evaluator*/) {
  return node.literal;
}

absl::StatusOr<Shape> InferIota(const Node& node, OperandShapes /*in*/) {
  MISFOLD_REQUIRE(Contains(kNumberTypes, node.shape.type),
                  "it cannot count in ", TypeName(node.shape.type));
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("iota_dimension", node.attributes[0], node.shape.rank()));
  return node.shape;
}

absl::StatusOr<Tensor> EvaluateIota(const Node& node, Operands /*in*/,
                                    Evaluator& /*evaluator*/) {
  const DType type = node.shape.type;
  const int64_t axis = node.attribute(0);
  const Tensor counts =
      Tabulate(Shape(type, {node.shape.dims[axis]}), [&](int64_t i) {
        // The specification does not say what a count beyond the type becomes.
        const bool fits = IsFloat(type) || i <= MaxInteger(type);
        return Convert(DType::kS64, type, Element::Integer(i))
            .With(fits ? 0 : kUnspecified);
      });
  Ints strides(node.shape.rank(), 0);
  strides[axis] = 1;
  return ReadStrided(counts, node.shape.dims, 0, strides);
}

NodeId GenerateIota(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  return draft.Add(
      op, {},
      {.attributes = {{draft.FocusAxis(shape.rank())}}, .shape = shape});
}

}  // namespace

void AddSourceOps(std::vector<Op>& ops) {
  ops.push_back({.name = "parameter",
                 .role = Role::kParameter,
                 .min_operands = 0,
                 .max_operands = 0,
                 .fields = {{.name = "number", .kind = FieldKind::kLabel}},
                 .declares_dims = true,
                 .infer = InferParameter});
  ops.push_back({.name = "constant",
                 .role = Role::kConstant,
                 .min_operands = 0,
                 .max_operands = 0,
                 .declares_dims = true,
                 .infer = InferConstant,
                 .evaluate = EvaluateConstant});
  ops.push_back({.name = "iota",
                 .min_operands = 0,
                 .max_operands = 0,
                 .domain = kNumberTypes,
                 .fields = {AxesField("dimension", kResult)},
                 .spelling = {{"iota_dimension", Syntax::kInt}},
                 .declares_dims = true,
                 .infer = InferIota,
                 .evaluate = EvaluateIota,
                 .generate = GenerateIota,
                 .weight = 6});
}

}  // namespace misfold
