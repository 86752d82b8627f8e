// quantize, dequantize and requantize.

#include "ops/quantization.h"

#include "ops/families.h"

namespace misfold {
namespace {

enum QuantizationField {
  kQuantizedAxis,
  kScales,
  kZeroPoints,
  kOutputScales,
  kOutputZeroPoints
};

Quantization QuantizationAt(const Node& node, int scales) {
  return {node.attributes[scales], node.attributes[scales + 1],
          node.attributes[kQuantizedAxis]};
}

// One f32 for each entry, spread over `dims`.
template <typename Function>
NodeId AddParameters(Builder& builder, const Quantization& quantization,
                     const Ints& dims, Function entry) {
  const Shape shape(DType::kF32, Take(dims, quantization.axis));
  const NodeId values = builder.Constant(Tabulate(
      shape, [&](int64_t i) { return Element::Of(DType::kF32, entry(i)); }));
  return builder.Broadcast(values, dims, quantization.axis);
}

NodeId AddScales(Builder& builder, const Quantization& quantization,
                 const Ints& dims) {
  return AddParameters(builder, quantization, dims, [&](int64_t i) {
    return DecodeReal(quantization.scales[i]);
  });
}

NodeId AddZeroPoints(Builder& builder, const Quantization& quantization,
                     const Ints& dims) {
  return AddParameters(builder, quantization, dims, [&](int64_t i) {
    return static_cast<double>(quantization.zero_points[i]);
  });
}

absl::StatusOr<Shape> InferQuantize(const Node& node, OperandShapes in) {
  const Shape result = in[0]->WithType(node.shape.type);
  MISFOLD_RETURN_IF_ERROR(
      CheckQuantization(QuantizationAt(node, kScales), result));
  return result;
}

absl::StatusOr<Shape> InferDequantize(const Node& node, OperandShapes in) {
  MISFOLD_RETURN_IF_ERROR(
      CheckQuantization(QuantizationAt(node, kScales), *in[0]));
  return in[0]->WithType(DType::kF32);
}

absl::StatusOr<Shape> InferRequantize(const Node& node, OperandShapes in) {
  const Shape result = in[0]->WithType(node.shape.type);
  MISFOLD_RETURN_IF_ERROR(
      CheckQuantization(QuantizationAt(node, kScales), *in[0]));
  MISFOLD_RETURN_IF_ERROR(
      CheckQuantization(QuantizationAt(node, kOutputScales), result));
  return result;
}

NodeId LowerQuantize(const Node& node, const NodeIds& operands,
                     Builder& builder) {
  return AddQuantize(builder, operands[0], QuantizationAt(node, kScales),
                     node.shape.type);
}

NodeId LowerDequantize(const Node& node, const NodeIds& operands,
                       Builder& builder) {
  return AddDequantize(builder, operands[0], QuantizationAt(node, kScales));
}

NodeId LowerRequantize(const Node& node, const NodeIds& operands,
                       Builder& builder) {
  return AddQuantize(builder, LowerDequantize(node, operands, builder),
                     QuantizationAt(node, kOutputScales), node.shape.type);
}

NodeId GenerateQuantizationOp(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  const std::optional<DType> result = draft.Type(kQuantizedTypes);
  if (!result) return kNoNode;
  Attributes fields = {shape.rank() > 0 && draft.Percent(30)
                           ? Ints{draft.FocusAxis(shape.rank())}
                           : Ints{}};
  const int64_t entries = Product(Take(shape.dims, fields[kQuantizedAxis]));
  while (fields.size() < op.fields.size()) {
    const DType type =
        fields.size() == kScales && !IsFloat(shape.type) ? shape.type : *result;
    Quantization all;
    for (int64_t i = 0; i < entries; ++i) {
      const Quantization one = GenerateQuantization(draft, type);
      all.scales.push_back(one.scales[0]);
      all.zero_points.push_back(one.zero_point());
    }
    fields.insert(fields.end(), {all.scales, all.zero_points});
  }
  return draft.Add(op, {x},
                   {.attributes = std::move(fields), .shape = Shape(*result)});
}

// Keeps one entry for each index along the axis, or just one without an axis.
void RefitQuantization(Node& node, OperandShapes in) {
  const Ints& axis = node.attributes[kQuantizedAxis];
  if (!AreDistinctAxes(axis, in[0]->rank())) return;
  const int64_t entries = Product(Take(in[0]->dims, axis));
  for (size_t f = kScales; f < node.attributes.size(); ++f)
    node.attributes[f].resize(entries, NeutralEntry(node.op->fields[f]));
}

}  // namespace

absl::Status CheckQuantization(const Quantization& quantization,
                               const Shape& quantized) {
  MISFOLD_REQUIRE(Contains(kQuantizedTypes, quantized.type),
                  "quantized values are s8, u8, s16 or u16, not ",
                  TypeName(quantized.type));
  MISFOLD_REQUIRE(quantization.axis.size() <= 1 &&
                      AreDistinctAxes(quantization.axis, quantized.rank()),
                  "the quantized dimension is not one axis of ",
                  quantized.ToString());
  const int64_t entries = Product(Take(quantized.dims, quantization.axis));
  MISFOLD_REQUIRE(std::ssize(quantization.scales) == entries &&
                      std::ssize(quantization.zero_points) == entries,
                  "it needs ", entries, " scale(s) and as many zero points");
  for (int64_t i = 0; i < entries; ++i) {
    const double scale =
        RoundTo(DType::kF32, DecodeReal(quantization.scales[i]));
    MISFOLD_REQUIRE(
        scale >= FormatOf(DType::kF32).min_normal && std::isfinite(scale),
        "a scale must be a positive, normal f32");
    const int64_t zero_point = quantization.zero_points[i];
    MISFOLD_REQUIRE(WrapTo(quantized.type, zero_point) == zero_point,
                    "zero point ", zero_point, " is out of range for ",
                    TypeName(quantized.type));
  }
  return absl::OkStatus();
}

NodeId AddDequantize(Builder& builder, NodeId q,
                     const Quantization& quantization) {
  const Ints dims = builder.shape(q).dims;
  const NodeId steps =
      builder.Add("subtract", {builder.Convert(q, DType::kF32),
                               AddZeroPoints(builder, quantization, dims)});
  return builder.Add("multiply",
                     {steps, AddScales(builder, quantization, dims)});
}

NodeId AddQuantize(Builder& builder, NodeId real,
                   const Quantization& quantization, DType type) {
  const Shape shape = builder.shape(real);
  const NodeId steps = builder.Add(
      "round-nearest-even",
      {builder.Add("divide",
                   {real, AddScales(builder, quantization, shape.dims)})});
  const NodeId shifted = builder.Add(
      "add", {steps, AddZeroPoints(builder, quantization, shape.dims)});
  const NodeId saturated = builder.Add(
      "clamp",
      {builder.Splat(shape, static_cast<double>(MinInteger(type))), shifted,
       builder.Splat(shape, static_cast<double>(MaxInteger(type)))});
  return builder.Convert(saturated, type);
}

Quantization GenerateQuantization(Draft& draft, DType type) {
  Random& random = draft.random();
  const double scale = draft.Percent(40)
                           ? 1
                           : random.Pick({0.5, 0.25, 2.0, 3.0, 0.0078125,
                                          double{0.1F}, 0x1p-14});
  const auto edge = static_cast<int64_t>(
      draft.Percent(50) ? MinInteger(type) : MaxInteger(type) / 2 + 1);
  const int64_t zero_point =
      draft.Percent(55)
          ? 0
          : random.Pick<int64_t>({1, 3, 5, IsSigned(type) ? -2 : 2, edge});
  return {.scales = {EncodeReal(scale)}, .zero_points = {zero_point}};
}

void AddQuantizationOps(std::vector<Op>& ops) {
  Op op = {.name = "quantize",
           .domain = Only(DType::kF32),
           .fields = {AxesField("quantized dimension"),
                      {.name = "scale", .kind = FieldKind::kReal, .neutral = 1},
                      {.name = "zero point"}},
           .spelling = {{"scale", Syntax::kReals, kScales},
                        {"zero_point", Syntax::kInts, kZeroPoints},
                        {"dimensions", Syntax::kInts, kQuantizedAxis, true}},
           .infer = InferQuantize,
           .lower = LowerQuantize,
           .generate = GenerateQuantizationOp,
           .weight = 5,
           .refit = RefitQuantization};
  ops.push_back(op);

  op.name = "dequantize";
  op.domain = kQuantizedTypes;
  op.infer = InferDequantize;
  op.lower = LowerDequantize;
  ops.push_back(op);

  op.name = "requantize";
  op.fields.insert(
      op.fields.end(),
      {{.name = "output scale", .kind = FieldKind::kReal, .neutral = 1},
       {.name = "output zero point"}});
  op.spelling.insert(op.spelling.end(),
                     {{"output_scale", Syntax::kReals, kOutputScales},
                      {"output_zero_point", Syntax::kInts, kOutputZeroPoints}});
  op.infer = InferRequantize;
  op.lower = LowerRequantize;
  ops.push_back(op);
}

}  // namespace misfold
