// QuantizeLinear, DequantizeLinear, and ONNX's ops on quantized values.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/quantization.h"

namespace misfold::onnx_ops {
namespace {

constexpr TypeSet kByteTypes = Only(DType::kS8) | Only(DType::kU8);

// With block_size, a parameter holds for that many indices along the axis.
Value ForEachBlock(const Site& site, Value parameter) {
  const int64_t block = site.Int("block_size");
  MISFOLD_ENSURE(parameter, block > 0 || parameter.rank() <= 1,
                 "without block_size, a scale is a scalar or a vector");
  return block == 0 || !parameter
             ? parameter
             : SpreadOverBlocks(parameter, site[0], site.Int("axis"), block);
}

template <bool kQuantizes>
Lowered LowerQuantization(const Site& site) {
  const Value scale = ForEachBlock(site, site[1]);
  const Value zero_point = ForEachBlock(site, site[2]);
  // Runtimes take a vector of one for a scalar, unless the result would grow.
  MISFOLD_REQUIRE(!zero_point || zero_point.rank() <=
                                     std::max(site[0].rank(), scale.rank()),
                  "the zero point needs the shape of the scale");
  if (!kQuantizes) return RealOf(site[0], scale, zero_point, site.Int("axis"));
  // The scale's type is the precision of the division.
  const DType type = IsFloat(scale.type()) ? scale.type() : DType::kF64;
  return StepsOf(site[0].As(type), scale.As(type), zero_point,
                 site.declared_type(), site.Int("axis"));
}

int LeastOpsetOfQuantization(const Node& node, OperandShapes in) {
  if (!IsFloat(node.shape.type) && in[0]->type != in[1]->type) return 23;
  const DType stored = IsFloat(node.shape.type) ? in[0]->type : node.shape.type;
  if (ByteWidth(stored) == 2 ||
      (in.size() == 2 && node.shape.type == DType::kS8))
    return 21;
  if (in[1]->type != DType::kF32) return 19;
  return in[1]->rank() > 0 || node.attribute(0) != 1 ? 13 : 10;
}

Lowered LowerQLinearMatMul(const Site& site) {
  const Value a =
      RealOf(site[0], site[1].As(DType::kF32), site[2], site[0].rank() - 2);
  const Value b =
      RealOf(site[3], site[4].As(DType::kF32), site[5], site[3].rank() - 1);
  const Value y = MatMulOf(a, b);
  return StepsOf(y, site[6].As(DType::kF32), site[7], site[0].type(),
                 y.rank() - 2);
}

template <bool kConvolves>
Lowered LowerIntegerProduct(const Site& site) {
  const Value a =
      Centred(site[0], site[2], kConvolves ? -1 : site[0].rank() - 2);
  const Value b =
      Centred(site[1], site[3], kConvolves ? 0 : site[1].rank() - 1);
  return kConvolves ? Convolved(site, a, b, site[4]) : MatMulOf(a, b);
}

// A float is quantized first, as in a model that was trained with quantization.
NodeId GenerateDequantize(Recipe& r) {
  return Dequantized(r.draft(),
                     IsFloat(r.type()) ? Requantized(r.draft(), r.x()) : r.x());
}

// Takes operands and attributes from the op that is the same on floats.
NodeId GenerateQLinear(Recipe& r) {
  const Op& plain_op = *r.draft().ops().Find(
      r.op().name.substr(absl::string_view("QLinear").size()));
  const NodeId stand_in = r.draft().Parameter(r.shape().WithType(DType::kF32));
  const NodeId made = plain_op.generate(plain_op, r.draft(), stand_in);
  if (made == kNoNode || r.draft().graph()[made].operands[0] != stand_in)
    return kNoNode;
  const Node plain = r.draft().graph()[made];
  const DType weights = r.Percent(75) ? r.type() : DType::kS8;
  NodeIds operands = {r.x()};
  const auto add_parameters = [&](DType type) {
    absl::c_copy(QuantizationOperands(r.draft(), type),
                 std::back_inserter(operands));
  };
  add_parameters(r.type());
  operands.push_back(
      r.draft().Leaf(r.draft().shape(plain.operands[1]).WithType(weights)));
  add_parameters(weights);
  add_parameters(r.type());
  if (plain.operands.size() > 2)
    operands.push_back(r.draft().Leaf(
        r.draft().shape(plain.operands[2]).WithType(DType::kS32)));
  return r.draft().Add(r.op(), operands, {.attributes = plain.attributes});
}

}  // namespace

Value ChannelsFirst(const Site& site, Value x) {
  return site.Int("channels_last") != 0 ? WithAxisMoved(x, x.rank() - 1, 1) : x;
}

Value ChannelsAsStated(const Site& site, Value y) {
  return site.Int("channels_last") != 0 ? WithAxisMoved(y, 1, y.rank() - 1) : y;
}

Lowered LowerQLinearConv(const Site& site) {
  MISFOLD_REQUIRE(site[1].count() == 1 && site[6].count() == 1,
                  "only its weights may have several scales");
  const Value x = RealOf(ChannelsFirst(site, site[0]), site[1], site[2]);
  const Value kernel = RealOf(site[3], site[4], site[5]);
  MISFOLD_REQUIRE(!site[8] || site[8].type() == DType::kS32,
                  "its bias must be s32");
  const Value step = site[1] * site[4];
  MISFOLD_ASSIGN_OR_RETURN(const Value y,
                           Convolved(site, x, kernel, RealBias(site[8], step)));
  return StepsOf(
      ChannelsAsStated(site,
                       site[8] ? Accumulated(y, step.Along(1, y.rank())) : y),
      site[6], site[7], site[0].type());
}

std::vector<Schema> QuantizedOps() {
  const AttributeSchema block_size = Since(21, Label("block_size"));
  std::vector<AttributeSchema> integer_conv = ConvAttributes();
  integer_conv.push_back(Omissions());
  return {
      {.name = "QuantizeLinear",
       .operands = {2, 3},
       .domain = kFloatTypes | Only(DType::kS32),
       .attributes = {OneAxis(1), block_size},
       .ignored = {"saturate"},
       .type_attribute = "output_dtype",
       .lower = LowerQuantization</*kQuantizes=*/true>,
       .generate = [](Recipe& r) { return Requantized(r.draft(), r.x()); },
       .weight = 25,
       .least_opset = LeastOpsetOfQuantization},
      {.name = "DequantizeLinear",
       .operands = {2, 3},
       .domain = kQuantizedTypes | Only(DType::kS32) | Only(DType::kF32),
       .attributes = {OneAxis(1), block_size},
       .lower = LowerQuantization</*kQuantizes=*/false>,
       .generate = GenerateDequantize,
       .weight = 90,
       .least_opset = LeastOpsetOfQuantization},
      // ONNX Runtime's own, which have 16-bit steps in every opset.
      {.name = "com.microsoft.QuantizeLinear",
       .operands = {2, 3},
       .attributes = {OneAxis(1)},
       .lower = [](const Site& s) -> Lowered {
         return StepsOf(s[0], s[1], s[2], DType::kU8, s.Int("axis"));
       }},
      {.name = "com.microsoft.DequantizeLinear",
       .operands = {2, 3},
       .domain = kQuantizedTypes | Only(DType::kS32),
       .attributes = {OneAxis(1)},
       .lower = [](const Site& s) -> Lowered {
         return RealOf(s[0], s[1], s[2], s.Int("axis"));
       }},
      {.name = "DynamicQuantizeLinear",
       .domain = Only(DType::kF32),
       .attributes = {OutputCount()},
       .since = 11,
       .lower = [](const Site& s) -> Lowered {
         const DynamicSteps q = DynamicStepsOf(s[0]);
         return s.Results({q.steps, q.scale, q.zero_point});
       },
       .generate = [](Recipe& r) { return r.Set(kOutputCount, {3}).Add(); },
       .weight = 2},
      {.name = "QLinearConv",
       .operands = {8, 9},
       .domain = kByteTypes,
       .attributes = ConvAttributes(),
       .since = 10,
       .lower = LowerQLinearConv,
       .generate = GenerateQLinear,
       .weight = 15},
      {.name = "QLinearMatMul",
       .operands = {8},
       .domain = kByteTypes,
       .since = 10,
       .lower = LowerQLinearMatMul,
       .generate = GenerateQLinear,
       .weight = 8},
      {.name = "ConvInteger",
       .operands = {2, 4},
       .domain = kByteTypes,
       .attributes = integer_conv,
       .since = 10,
       .lower = LowerIntegerProduct</*kConvolves=*/true>},
      {.name = "MatMulInteger",
       .operands = {2, 4},
       .domain = kByteTypes,
       .attributes = {Omissions()},
       .since = 10,
       .lower = LowerIntegerProduct</*kConvolves=*/false>},
  };
}

}  // namespace misfold::onnx_ops
