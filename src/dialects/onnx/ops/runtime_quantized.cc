// ONNX Runtime's ops on quantized values. They are read, and never generated.

#include "dialects/onnx/ops/allowances.h"
#include "dialects/onnx/ops/families.h"
#include "ops/common.h"
#include "ops/quantization.h"

namespace misfold::onnx_ops {
namespace {

// These ops do not say how they round, and some kernels add the zero point
// first. So a tie may go either way.
Value KernelSteps(Value real, Value scale, Value zero_point, DType type) {
  if (!real) return real;
  return StepsOf(real * real.Around(1, FormatOf(real.type()).epsilon), scale,
                 zero_point, type);
}

// The bias counts in the steps of the product, alpha included.
Lowered LowerQGemm(const Site& site) {
  const Value a = RealOf(site[0], site[1], site[2]);
  const Value b =
      RealOf(site[3], site[4], site[5], site.Int("transB") != 0 ? 0 : 1);
  const Value step = site[1] * site[4];
  const double alpha = site.Real("alpha");
  Value y = GemmOf(site, a, b, RealBias(site[6], step), alpha);
  if (site[6]) y = Accumulated(y, step * alpha);
  return site[7] ? KernelSteps(y, site[7], site[8], site[0].type()) : y;
}

// The kernel reads one bias for each column, whatever its rank.
Lowered RealProduct(const DynamicSteps& a, const DynamicSteps& b, Value bias) {
  MISFOLD_REQUIRE(!a.zero_point || a.zero_point.count() == 1,
                  "A must have one zero point");
  const Value left = Centred(a.steps, a.zero_point, 0);
  const Value right = Centred(b.steps, b.zero_point, b.steps.rank() - 1);
  const Value sums = MatMulOf(left, right);
  const Value step = a.scale * b.scale;
  const Value y =
      sums.As(step.type()) *
      (step.count() == 1 ? step.Reshaped({}) : step).BroadcastTo(sums.dims());
  if (!bias) return y;
  const int64_t columns = right.rank() > 1 ? right.dims().back() : 1;
  MISFOLD_REQUIRE(bias.count() == columns, "it needs one bias for each of ",
                  columns, " columns");
  return y + bias.Reshaped(columns == 1 ? Ints() : Ints{columns});
}

template <Value (*Combine)(Value, Value)>
Lowered LowerQLinearBinary(const Site& site) {
  const Value a = RealOf(site[0], site[1], site[2]);
  MISFOLD_REQUIRE(site[3] && site[4] && site[6], "it lacks an operand");
  const Value b = RealOf(site[3], site[4], site[5]);
  return KernelSteps(Combine(a, b), site[6], site[7], site[0].type());
}

template <Word kName>
Lowered LowerQLinearActivation(const Site& site) {
  MISFOLD_REQUIRE(site[3], "it lacks the scale of its result");
  const Value x = RealOf(site[0], site[1], site[2]);
  return KernelSteps(*Activated(kName.text, x, site.Real("alpha")), site[3],
                     site[4], site[0].type());
}

Lowered LowerQLinearSoftmax(const Site& site) {
  MISFOLD_REQUIRE(site[3] && site[3].count() == 1,
                  "it lacks the scale of its result");
  const Value x = RealOf(site[0], site[1], site[2]);
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", x.rank()));
  Value y = SoftmaxOf(x, site.Int("opset") < 13 ? AxesFrom(x, axis[0]) : axis);
  if (y.Allows(kSoftmaxTable)) y = y + y.Around(0, 1) * site[3].Reshaped({});
  return KernelSteps(y, site[3], site[4], site[0].type());
}

Schema QLinear(absl::string_view name, int max_operands,
               decltype(Schema::lower) lower,
               std::vector<AttributeSchema> attributes = {}) {
  attributes.push_back(Omissions());
  return {.name = name,
          .operands = {2, max_operands},
          .domain = kQuantizedTypes,
          .attributes = std::move(attributes),
          .lower = lower};
}

// The operand at `position` as real numbers. Its one scale and zero point
// follow it.
Value RealOperandAt(const Site& site, int position) {
  MISFOLD_ENSURE(
      site[position],
      site[position] && site[position + 1] && site[position + 1].count() == 1,
      "operand ", position, " must have one scale");
  return RealOf(site[position], site[position + 1], site[position + 2]);
}

Lowered LowerQLinearAverage(const Site& site) {
  MISFOLD_REQUIRE(site[3] && site[3].count() == 1,
                  "its result must have one scale");
  const Value x = ChannelsFirst(site, RealOperandAt(site, 0));
  MISFOLD_ASSIGN_OR_RETURN(const Value y, site.Choice("auto_pad").empty()
                                              ? GlobalPool(x, /*averages=*/true)
                                              : Averaged(site, x));
  return KernelSteps(ChannelsAsStated(site, y), site[3], site[4],
                     site[0].type());
}

Lowered LowerQLinearConcat(const Site& site) {
  std::vector<Value> parts;
  for (int position = 2; site[position]; position += 3)
    parts.push_back(RealOperandAt(site, position));
  MISFOLD_REQUIRE(site[0].count() == 1, "its result must have one scale");
  const int64_t axis = site.Int("axis");
  return KernelSteps(Joined(parts, axis < 0 ? axis + parts[0].rank() : axis),
                     site[0], site[1], site[1].type());
}

Lowered LowerQLinearWhere(const Site& site) {
  const Value if_true = RealOperandAt(site, 1);
  const Value if_false = RealOperandAt(site, 4);
  MISFOLD_REQUIRE(site[7].count() == 1, "its result must have one scale");
  return KernelSteps(site[0].Choose(if_true, if_false), site[7], site[8],
                     site[1].type());
}

// The first `count` numbers of each row, from bytes that hold several, lowest
// bits first.
Value UnpackedRows(Value bytes, int64_t rows, int64_t count, int64_t bits) {
  const int64_t width = bytes.count() / rows;
  const Value shifts =
      (bytes.Iota(8 / bits) * static_cast<double>(bits)).As(DType::kU8);
  return bytes.Reshaped({rows, width, 1})
      .Apply("shift-right-logical", shifts)
      .Apply("and", bytes.Scalar((1 << bits) - 1))
      .Reshaped({rows, width * (8 / bits)})
      .Sliced(1, 0, count);
}

// B holds N rows of K weights, with a scale for each block of a row.
Lowered LowerMatMulNBits(const Site& site) {
  const Value a = site[0];
  const int64_t rows = site.Int("N");
  const int64_t bits = site.Int("bits");
  const int64_t block = site.Int("block_size");
  MISFOLD_REQUIRE((bits == 2 || bits == 4 || bits == 8) && rows > 0 &&
                      block >= 16 && (block & (block - 1)) == 0,
                  "it needs 2, 4 or 8 bits, and a block_size that is a power "
                  "of two from 16 on");
  if (site[4] || site.Int("accuracy_level") > 1)
    return Unsupported(
        "misfold has no form of it with g_idx, or with an accuracy_level that "
        "rounds A");
  const int64_t blocks = (site.Int("K") + block - 1) / block;
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("B", site[1].shape(),
                   Shape(DType::kU8, {rows, blocks, block * bits / 8})));
  Value zero_points =
      site[3] ? site[3] : a.Scalar(1 << (bits - 1)).BroadcastTo({rows, blocks});
  if (zero_points.type() == DType::kU8)
    zero_points = UnpackedRows(zero_points, rows, blocks, bits).As(a.type());
  const Value steps = UnpackedRows(site[1], rows, blocks * block, bits)
                          .As(a.type())
                          .Reshaped({rows, blocks, block});
  const Value weights = (steps - zero_points.Reshaped({rows, blocks, 1})) *
                        site[2].Reshaped({rows, blocks, 1});
  const Value y = MatMulOf(a, weights.Reshaped({rows, blocks * block})
                                  .Sliced(1, 0, site.Int("K"))
                                  .Transposed({1, 0}));
  MISFOLD_REQUIRE(!site[5] || site[5].dims() == Ints{rows},
                  "its bias must be a vector of N entries");
  return site[5] ? y + site[5] : y;
}

std::vector<AttributeSchema> WithLayout(
    std::vector<AttributeSchema> attributes) {
  attributes.push_back(Flag("channels_last"));
  return attributes;
}

}  // namespace

std::vector<Schema> RuntimeQuantizedOps() {
  return {
      {.name = "com.microsoft.MatMulIntegerToFloat",
       .operands = {4, 7},
       .domain = kQuantizedTypes,
       .attributes = {Omissions()},
       .lower =
           [](const Site& s) {
             return RealProduct({s[0], s[2], s[4]}, {s[1], s[3], s[5]}, s[6]);
           }},
      {.name = "com.microsoft.DynamicQuantizeMatMul",
       .operands = {3, 5},
       .domain = Only(DType::kF32),
       .attributes = {Omissions()},
       .lower = [](const Site& s) -> Lowered {
         const DynamicSteps a = DynamicStepsOf(s[0]);
         return RealProduct(a, {s[1], s[2], s[3]}, s[4]);
       }},
      QLinear("com.microsoft.QGemm", 9, LowerQGemm,
              {Flag("transA"), Flag("transB"), Real("alpha", 1)}),
      QLinear("com.microsoft.QLinearAdd", 8, LowerQLinearBinary<(operator+)>),
      QLinear("com.microsoft.QLinearMul", 8, LowerQLinearBinary<(operator*)>),
      QLinear("com.microsoft.QLinearSigmoid", 5,
              LowerQLinearActivation<"Sigmoid">),
      QLinear("com.microsoft.QLinearSoftmax", 5, LowerQLinearSoftmax,
              {OneAxis(-1), Label("opset")}),
      QLinear("com.microsoft.QLinearLeakyRelu", 5,
              LowerQLinearActivation<"LeakyRelu">, {Real("alpha", 0.01)}),

      QLinear("com.microsoft.QLinearAveragePool", 5, LowerQLinearAverage,
              WithLayout(PoolAttributes())),
      QLinear("com.microsoft.QLinearGlobalAveragePool", 5, LowerQLinearAverage,
              WithLayout({})),
      {.name = "com.microsoft.QLinearConv",
       .operands = {8, 9},
       .domain = kQuantizedTypes,
       .attributes = WithLayout(ConvAttributes()),
       .lower = LowerQLinearConv},
      {.name = "com.microsoft.QLinearConcat",
       .operands = {5, kAnyNumber},
       .attributes = {Required(Label("axis"))},
       .lower = LowerQLinearConcat},
      {.name = "com.microsoft.QLinearWhere",
       .operands = {9},
       .domain = Only(DType::kPred),
       .lower = LowerQLinearWhere},
      {.name = "com.microsoft.MatMulNBits",
       .operands = {3, 6},
       .attributes = {Required(Label("K")), Required(Label("N")),
                      Required(Label("bits", 4)), Required(Label("block_size")),
                      Label("accuracy_level"),
                      FixedFlag("weight_prepacked", "0"), Omissions()},
       .lower = LowerMatMulNBits},
  };
}

}  // namespace misfold::onnx_ops
