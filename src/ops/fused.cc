#include "ops/fused.h"

#include "ir/boundaries.h"
#include "ops/families.h"

namespace misfold {
namespace {

// Without quantization, operands are widened to the result's type.
absl::Status CheckFusedOperand(const Node& node, const Shape& operand,
                               FusedField scale) {
  if (IsQuantized(node))
    return CheckQuantization(FusedQuantization(node, scale), operand);
  const DType type = node.shape.type;
  const bool same_kind = IsFloat(type) == IsFloat(operand.type) &&
                         IsSigned(type) == IsSigned(operand.type) &&
                         Contains(kNumberTypes, type);
  MISFOLD_REQUIRE(
      operand.type == type || (same_kind && operand.type != DType::kPred &&
                               ByteWidth(operand.type) < ByteWidth(type)),
      TypeName(operand.type), " does not widen to ", TypeName(type));
  return absl::OkStatus();
}

absl::Status CheckFusedResult(const Node& node) {
  if (IsQuantized(node))
    return CheckQuantization(FusedQuantization(node, kOutputScale),
                             Shape(node.shape.type));
  for (int f = kFirstScale; f <= kOutputZeroPoint; ++f) {
    MISFOLD_REQUIRE(node.attribute(f) == NeutralEntry(node.op->fields[f]),
                    "scales and zero points need quantized=true");
  }
  return absl::OkStatus();
}

absl::StatusOr<Shape> InferBinaryOp(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(CheckFusedOperand(node, *in[0], kFirstScale));
  MISFOLD_RETURN_IF_ERROR(CheckFusedOperand(node, *in[1], kSecondScale));
  MISFOLD_RETURN_IF_ERROR(CheckFusedResult(node));
  MISFOLD_REQUIRE(
      in[0]->dims == in[1]->dims || in[0]->element_count() == 1 ||
          in[1]->element_count() == 1,
      "its operands must have one size, or one of them one element");
  Ints dims = in[in[0]->element_count() == 1 ? 1 : 0]->dims;
  dims.insert(dims.begin(),
              std::max(in[0]->rank(), in[1]->rank()) - dims.size(), 1);
  return Shape(node.shape.type, dims);
}

absl::StatusOr<Shape> InferScalarOp(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(CheckFusedOperand(node, *in[0], kFirstScale));
  MISFOLD_RETURN_IF_ERROR(CheckFusedResult(node));
  MISFOLD_REQUIRE(IsQuantized(node) || node.attribute(kIsImmediate) == 0,
                  "an immediate needs quantized=true");
  Ints dims = in[0]->dims;
  dims.insert(dims.begin(), std::max(node.shape.rank() - in[0]->rank(), 0), 1);
  return Shape(node.shape.type, dims);
}

NodeId AddRealOperand(Builder& builder, const Node& node, NodeId operand,
                      FusedField scale) {
  const NodeId real =
      IsQuantized(node)
          ? AddDequantize(builder, operand, FusedQuantization(node, scale))
          : builder.Convert(operand, node.shape.type);
  if (builder.shape(real).element_count() == node.shape.element_count())
    return builder.Reshape(real, node.shape.dims);
  return builder.Broadcast(builder.Reshape(real, {}), node.shape.dims);
}

NodeId AddFusedResult(Builder& builder, const Node& node, NodeId left,
                      NodeId right) {
  NodeId result =
      builder.Add(kArithmeticNames[node.attribute(kArithmetic)], {left, right});
  const Shape shape = builder.shape(result);
  if (ActivationOf(node) != Activation::kNone)
    result = builder.Add("maximum", {result, builder.Splat(shape, 0)});
  if (ActivationOf(node) == Activation::kRelu6)
    result = builder.Add("minimum", {result, builder.Splat(shape, 6)});
  return IsQuantized(node) ? AddQuantize(builder, result,
                                         FusedQuantization(node, kOutputScale),
                                         node.shape.type)
                           : result;
}

NodeId LowerBinaryOp(const Node& node, const NodeIds& operands,
                     Builder& builder) {
  const NodeId left = AddRealOperand(builder, node, operands[0], kFirstScale);
  return AddFusedResult(
      builder, node, left,
      AddRealOperand(builder, node, operands[1], kSecondScale));
}

NodeId LowerScalarOp(const Node& node, const NodeIds& operands,
                     Builder& builder) {
  const NodeId tensor = AddRealOperand(builder, node, operands[0], kFirstScale);
  const NodeId scalar = builder.Splat(builder.shape(tensor), ScalarOf(node));
  return node.attribute(kReverse) != 0
             ? AddFusedResult(builder, node, scalar, tensor)
             : AddFusedResult(builder, node, tensor, scalar);
}

// The other operand of a binary-op: one element in any of its forms, known at
// compile time or not, or a whole array.
NodeId GenerateOtherOperand(Draft& draft, const Shape& shape,
                            int64_t zero_point) {
  if (draft.Percent(20)) return draft.Operand(shape);
  const bool spread = draft.Percent(25);
  const Shape one_element(shape.type,
                          Ints(spread ? 0 : draft.random().Below(3), 1));
  Element value = ConstantValue(shape.type, draft.random());
  if (zero_point != 0 && draft.Percent(30))
    value = Element::Integer(zero_point);
  const NodeId source =
      draft.Percent(20) ? draft.Parameter(one_element)
                        : draft.Constant(Tensor::Filled(one_element, value));
  return spread ? draft.Broadcast(source, shape.dims) : source;
}

// Arithmetic, activation and quantization for operands and a result of `types`.
Attributes GenerateFusedFields(const Op& op, Draft& draft, bool quantized,
                               const std::array<DType, 3>& types) {
  Attributes fields = DefaultAttributes(op);
  fields[kArithmetic] = {draft.random().Pick({0, 1, 1, 2, 3, 3})};
  fields[kActivation] = {draft.random().Pick({0, 0, 0, 1, 2})};
  fields[kIsQuantized] = {quantized ? 1 : 0};
  Quantization first;
  for (int k = 0; quantized && k < 3; ++k) {
    const Quantization quantization =
        k > 0 && types[k] == types[0] && draft.Percent(35)
            ? first
            : GenerateQuantization(draft, types[k]);
    if (k == 0) first = quantization;
    fields[kFirstScale + 2 * k] = quantization.scales;
    fields[kFirstZeroPoint + 2 * k] = quantization.zero_points;
  }
  return fields;
}

NodeId GenerateBinaryOp(const Op& op, Draft& draft, NodeId x) {
  if (draft.Percent(8)) x = GenerateOtherOperand(draft, draft.shape(x), 0);
  const Shape shape = draft.shape(x);
  const bool quantized =
      Contains(kQuantizedTypes, shape.type) && draft.Percent(85);
  const TypeSet kind =
      IsFloat(shape.type)
          ? kFloatTypes
          : (IsSigned(shape.type) ? kSignedTypes : kUnsignedTypes);
  const DType other =
      draft.Percent(25)
          ? draft.Type(quantized ? kQuantizedTypes : kind).value_or(shape.type)
          : shape.type;
  const DType result = ByteWidth(other) > ByteWidth(shape.type) &&
                               (!quantized || draft.Percent(50))
                           ? other
                           : shape.type;
  Attributes fields =
      GenerateFusedFields(op, draft, quantized, {shape.type, other, result});
  NodeIds operands = {x, GenerateOtherOperand(draft, shape.WithType(other),
                                              fields[kSecondZeroPoint][0])};
  if (draft.Percent(45)) {
    std::swap(operands[0], operands[1]);
    std::swap(fields[kFirstScale], fields[kSecondScale]);
    std::swap(fields[kFirstZeroPoint], fields[kSecondZeroPoint]);
  }
  return draft.Add(op, operands,
                   {.attributes = std::move(fields), .shape = Shape(result)});
}

NodeId GenerateScalarOp(const Op& op, Draft& draft, NodeId x) {
  const DType type = draft.shape(x).type;
  const bool quantized = Contains(kQuantizedTypes, type) && draft.Percent(70);
  const DType scalar_type = quantized ? DType::kF32 : type;
  Attributes fields =
      GenerateFusedFields(op, draft, quantized, {type, type, type});
  const double scalar =
      ConstantValue(scalar_type, draft.random()).number(scalar_type);
  fields[kScalar] = {EncodeReal(std::isfinite(scalar) ? scalar : 0)};
  fields[kReverse] = {draft.random().Below(2)};
  return draft.Add(op, {x},
                   {.attributes = std::move(fields), .shape = Shape(type)});
}

// The operands line up with the result at its last axis.
void LinkTrailingAxes(const Node& node, OperandShapes in, AxisLinks& links) {
  for (int i = 0; i < std::ssize(in); ++i) {
    if (in[i]->element_count() != node.shape.element_count()) continue;
    for (int d = 1; d <= in[i]->rank(); ++d)
      links.Link({i, in[i]->rank() - d}, {kResult, node.shape.rank() - d});
  }
}

// An op that is not quantized has no scales or zero points.
void RefitFused(Node& node, OperandShapes /*in*/) {
  for (int f = kFirstScale; !IsQuantized(node) && f <= kOutputZeroPoint; ++f)
    node.attributes[f] = {NeutralEntry(node.op->fields[f])};
}

// `keys` spells the scales and zero points, in the order of their fields.
Op FusedOp(absl::string_view name,
           const std::array<absl::string_view, 6>& keys) {
  Op op = {.name = name,
           .domain = kNumberTypes,
           .fields = {{.name = "kind",
                       .kind = FieldKind::kChoice,
                       .choices = {kArithmeticNames.begin(),
                                   kArithmeticNames.end()}},
                      {.name = "activation",
                       .kind = FieldKind::kChoice,
                       .choices = {"none", "relu", "relu6"}},
                      FlagField("quantized")},
           .spelling = {{"kind", Syntax::kChoice, kArithmetic},
                        {"activation", Syntax::kChoice, kActivation, true},
                        {"quantized", Syntax::kChoice, kIsQuantized, true}},
           .link_axes = LinkTrailingAxes,
           .refit = RefitFused};
  for (int k = 0; k < 6; ++k) {
    const bool is_scale = k % 2 == 0;
    op.fields.push_back(
        {.name = keys[k],
         .kind = is_scale ? FieldKind::kReal : FieldKind::kAmount,
         .neutral = is_scale ? 1 : 0,
         .family = kScalesFamily});
    op.spelling.push_back({keys[k], is_scale ? Syntax::kReal : Syntax::kInt,
                           kFirstScale + k, true});
  }
  return op;
}

}  // namespace

double ScalarOf(const Node& node) {
  const double stored = node.real_attribute(kScalar);
  if (node.attribute(kIsImmediate) == 0) return stored;
  return RoundTo(DType::kF32, node.real_attribute(kSecondScale)) *
         (stored - static_cast<double>(node.attribute(kSecondZeroPoint)));
}

void AddFusedOps(std::vector<Op>& ops) {
  Op binary = FusedOp("binary-op",
                      {"lhs_scale", "lhs_zero_point", "rhs_scale",
                       "rhs_zero_point", "output_scale", "output_zero_point"});
  binary.min_operands = binary.max_operands = 2;
  binary.infer = InferBinaryOp;
  binary.lower = LowerBinaryOp;
  binary.generate = GenerateBinaryOp;
  binary.weight = 40;
  ops.push_back(std::move(binary));

  Op scalar = FusedOp(
      "scalar-op", {"input_scale", "input_zero_point", "scalar_scale",
                    "scalar_zero_point", "output_scale", "output_zero_point"});
  scalar.fields.insert(scalar.fields.end(),
                       {{.name = "scalar", .kind = FieldKind::kReal},
                        FlagField("reverse"),
                        FlagField("immediate")});
  scalar.spelling.insert(scalar.spelling.begin() + 1,
                         {{"scalar", Syntax::kReal, kScalar},
                          {"reverse", Syntax::kChoice, kReverse, true},
                          {"immediate", Syntax::kChoice, kIsImmediate, true}});
  scalar.declares_dims = true;
  scalar.infer = InferScalarOp;
  scalar.lower = LowerScalarOp;
  scalar.generate = GenerateScalarOp;
  scalar.weight = 5;
  ops.push_back(std::move(scalar));
}

}  // namespace misfold
