// convert, bitcast-convert and reduce-precision.

#include "ops/common.h"
#include "ops/families.h"
#include "ops/product.h"
#include "value/enclosure.h"
#include "value/rounding.h"

namespace misfold {
namespace {

absl::StatusOr<Shape> InferConvert(const Node& node, OperandShapes in) {
  MISFOLD_REQUIRE(!node.shape.is_tuple(), "it cannot give a tuple");
  return in[0]->WithType(node.shape.type);
}

absl::StatusOr<Tensor> EvaluateConvert(const Node& node, Operands in,
                                       Evaluator& evaluator) {
  return Converted(*in[0], node.shape.type, evaluator.numerics());
}

NodeId GenerateConversion(const Op& op, Draft& draft, NodeId x) {
  // Going back to a type of the graph makes round trips.
  const NodeId earlier = draft.MaybeExisting(40, [&](const Shape& shape) {
    return shape.type != draft.graph()[x].shape.type;
  });
  const std::optional<DType> type =
      earlier != kNoNode ? draft.shape(earlier).type : draft.Type(op.domain);
  return type ? draft.Add(op, {x}, {.shape = Shape(*type)}) : kNoNode;
}

absl::StatusOr<Shape> InferBitcastConvert(const Node& node, OperandShapes in) {
  MISFOLD_REQUIRE(Contains(kNumberTypes, node.shape.type), "it cannot give a ",
                  TypeName(node.shape.type));
  const int from = ByteWidth(in[0]->type);
  const int to = ByteWidth(node.shape.type);
  Shape result = in[0]->WithType(node.shape.type);
  if (from > to) result.dims.push_back(from / to);
  if (from < to) {
    MISFOLD_REQUIRE(!result.dims.empty() && result.dims.back() == to / from,
                    "the last dimension must be ", to / from);
    result.dims.pop_back();
  }
  return result;
}

// A NaN's payload is not kept, and the sign of a zero is no failure.
uint8_t MarksOfBits(DType type, const Element& x) {
  uint8_t marks = x.marks_as_choice() | HiddenInfinityMark(x);
  if (IsFloat(type) && std::isnan(x.real())) marks |= kUndecided;
  return marks;
}

absl::StatusOr<Tensor> EvaluateBitcastConvert(const Node& node, Operands in,
                                              Evaluator& /*evaluator*/) {
  const Tensor& source = *in[0];
  const DType from = source.type();
  const DType to = node.shape.type;
  if (from == to) return source;
  MISFOLD_ASSIGN_OR_RETURN(Tensor result,
                           Tensor::FromBytes(node.shape, source.ToBytes()));
  for (int64_t byte = 0; byte < source.size() * ByteWidth(from); ++byte) {
    const Element x = source.At(byte / ByteWidth(from));
    const bool is_sign_of_zero =
        IsFloat(from) && x.real() == 0 && (byte + 1) % ByteWidth(from) == 0;
    result[byte / ByteWidth(to)].marks |=
        MarksOfBits(from, x) | (is_sign_of_zero ? kSpecial : 0);
  }
  return result;
}

enum PrecisionField { kExponentBits, kMantissaBits };

absl::StatusOr<Shape> InferReducePrecision(const Node& node, OperandShapes in) {
  MISFOLD_REQUIRE(node.attribute(kExponentBits) >= 1,
                  "exponent_bits must be at least 1");
  MISFOLD_REQUIRE(node.attribute(kMantissaBits) >= 0,
                  "mantissa_bits is negative");
  return *in[0];
}

absl::StatusOr<Tensor> EvaluateReducePrecision(const Node& node, Operands in,
                                               Evaluator& /*evaluator*/) {
  const auto exponent_bits =
      static_cast<int>(std::min<int64_t>(node.attribute(kExponentBits), 64));
  const auto mantissa_bits =
      static_cast<int>(std::min<int64_t>(node.attribute(kMantissaBits), 64));
  return Tabulate(node.shape, [&](int64_t i) {
    return ReducePrecision(node.shape.type, exponent_bits, mantissa_bits,
                           in[0]->At(i));
  });
}

NodeId GenerateReducePrecision(const Op& op, Draft& draft, NodeId x) {
  return draft.Add(
      op, {x},
      {.attributes = {{draft.random().Pick({2, 4, 5, 8, 11})},
                      {draft.random().Pick({1, 2, 3, 7, 10, 23, 52})}}});
}

void LinkLeadingAxes(const Node& /*node*/, OperandShapes in, AxisLinks& links) {
  for (int d = 0; d < in[0]->rank(); ++d) links.Link({0, d}, {kResult, d});
}

NodeId ConvertBack(const Node& done, Draft& draft, NodeId x) {
  return draft.Convert(x, draft.shape(done.operands[0]).type);
}

}  // namespace

void AddConversionOps(std::vector<Op>& ops) {
  ops.push_back({.name = "convert",
                 .infer = InferConvert,
                 .evaluate = EvaluateConvert,
                 .generate = GenerateConversion,
                 .weight = 26,
                 .undo = ConvertBack,
                 .rounding = Rounding::kUnlessExact});
  ops.push_back({.name = "bitcast-convert",
                 .domain = kNumberTypes,
                 .infer = InferBitcastConvert,
                 .evaluate = EvaluateBitcastConvert,
                 .generate = GenerateConversion,
                 .weight = 6,
                 .link_axes = LinkLeadingAxes});
  ops.push_back({.name = "reduce-precision",
                 .domain = kFloatTypes,
                 .fields = {{.name = "exponent bits", .neutral = 11},
                            {.name = "mantissa bits", .neutral = 52}},
                 .spelling = {{"exponent_bits", Syntax::kInt, kExponentBits},
                              {"mantissa_bits", Syntax::kInt, kMantissaBits}},
                 .infer = InferReducePrecision,
                 .evaluate = EvaluateReducePrecision,
                 .generate = GenerateReducePrecision,
                 .weight = 2});
}

}  // namespace misfold
