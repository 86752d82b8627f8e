// The fused ops that ONNX Runtime emits. They are read, and never generated.

#include "dialects/onnx/ops/allowances.h"
#include "dialects/onnx/ops/families.h"
#include "ops/common.h"
#include "ops/quantization.h"

namespace misfold::onnx_ops {
namespace {

Lowered LowerFusedConv(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Value y,
                           Convolved(site, site[0], site[1], site[2]));
  Ints parameters = site.List("activation_params");
  parameters.resize(2, EncodeReal(0));
  return Activated(site.Choice("activation"), site[3] ? y + site[3] : y,
                   DecodeReal(parameters[0]), DecodeReal(parameters[1]));
}

Lowered LowerFusedGemm(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Value y, GemmOf(site, site[0], site[1],
                                                 site[2], site.Real("beta")));
  return Activated(site.Choice("activation"), y, site.Real("activation_alpha"),
                   site.Real("activation_beta"));
}

Value FusedFactor(Value x, bool moves_first_axis, bool swaps_last_axes) {
  if (x.rank() < 2) return x;
  Ints order = Sequence(x.rank());
  if (moves_first_axis)
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  if (swaps_last_axes) std::swap(order[x.rank() - 2], order[x.rank() - 1]);
  return x.Transposed(order);
}

Lowered LowerFusedMatMul(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Value y, MatMulOf(FusedFactor(site[0], site.Int("transBatchA") != 0,
                                          site.Int("transA") != 0),
                              FusedFactor(site[1], site.Int("transBatchB") != 0,
                                          site.Int("transB") != 0)));
  return y * site.Real("alpha");
}

// The bias counts in the steps of the product, alpha included.
Lowered LowerQGemm(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Value a, RealOf(site[0], site[1], site[2]));
  MISFOLD_ASSIGN_OR_RETURN(
      const Value b,
      RealOf(site[3], site[4], site[5], site.Int("transB") != 0 ? 0 : 1));
  const Value step = site[1] * site[4];
  const double alpha = site.Real("alpha");
  MISFOLD_ASSIGN_OR_RETURN(Value y,
                           GemmOf(site, a, b, RealBias(site[6], step), alpha));
  if (site[6]) y = Accumulated(y, step * alpha);
  return site[7] ? StepsOf(y, site[7], site[8], site[0].type()) : y;
}

// The kernel reads one bias for each column, whatever its rank.
Lowered RealProduct(const DynamicSteps& a, const DynamicSteps& b, Value bias) {
  MISFOLD_REQUIRE(!a.zero_point || a.zero_point.count() == 1,
                  "A must have one zero point");
  MISFOLD_ASSIGN_OR_RETURN(const Value left, Centred(a.steps, a.zero_point, 0));
  MISFOLD_ASSIGN_OR_RETURN(const Value right,
                           Centred(b.steps, b.zero_point, b.steps.rank() - 1));
  MISFOLD_ASSIGN_OR_RETURN(const Value sums, MatMulOf(left, right));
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

Lowered LowerBiasedGelu(const Site& site, absl::string_view name) {
  if (!site[1]) return Activated(name, site[0]);
  MISFOLD_REQUIRE(
      site[0].rank() > 0 && site[1].dims() == Ints{site[0].dims().back()},
      "its bias must be a vector as long as the last axis");
  return Activated(name, site[0] + site[1]);
}

template <Value (*Combine)(Value, Value)>
Lowered LowerQLinearBinary(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Value a, RealOf(site[0], site[1], site[2]));
  MISFOLD_REQUIRE(site[3] && site[4] && site[6], "it lacks an operand");
  MISFOLD_ASSIGN_OR_RETURN(const Value b, RealOf(site[3], site[4], site[5]));
  return StepsOf(Combine(a, b), site[6], site[7], site[0].type());
}

Lowered LowerQLinearActivation(const Site& site, absl::string_view name,
                               double alpha = 0) {
  MISFOLD_REQUIRE(site[3], "it lacks the scale of its result");
  MISFOLD_ASSIGN_OR_RETURN(const Value x, RealOf(site[0], site[1], site[2]));
  return StepsOf(*Activated(name, x, alpha), site[3], site[4], site[0].type());
}

Lowered LowerQLinearSoftmax(const Site& site) {
  MISFOLD_REQUIRE(site[3] && site[3].count() == 1,
                  "it lacks the scale of its result");
  MISFOLD_ASSIGN_OR_RETURN(const Value x, RealOf(site[0], site[1], site[2]));
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", x.rank()));
  Value y = SoftmaxOf(x, site.Int("opset") < 13 ? AxesFrom(x, axis[0]) : axis);
  if (y.Allows(kSoftmaxTable)) y = y + y.Around(0, 1) * site[3].Reshaped({});
  return StepsOf(y, site[3], site[4], site[0].type());
}

std::vector<AttributeSchema> WithActivation(
    std::vector<AttributeSchema> attributes,
    const std::vector<AttributeSchema>& parameters) {
  attributes.insert(
      attributes.end(),
      {Choice("activation", {"", "Relu", "Clip", "LeakyRelu", "Sigmoid", "Tanh",
                             "HardSigmoid", "Elu", "Softplus", "Softsign"}),
       Omissions()});
  attributes.insert(attributes.end(), parameters.begin(), parameters.end());
  return attributes;
}

Schema QLinear(absl::string_view name, int max_operands,
               decltype(Schema::lower) lower,
               std::vector<AttributeSchema> attributes = {}) {
  attributes.push_back(Omissions());
  return {.name = name,
          .min_operands = 2,
          .max_operands = max_operands,
          .domain = kQuantizedTypes,
          .attributes = std::move(attributes),
          .lower = lower};
}

}  // namespace

std::vector<Schema> RuntimeFusions() {
  return {
      {.name = "com.microsoft.FusedConv",
       .min_operands = 2,
       .max_operands = 4,
       .attributes =
           WithActivation(ConvAttributes(), {{.name = "activation_params",
                                              .type = Type::kFloats,
                                              .kind = FieldKind::kReal}}),
       .lower = LowerFusedConv},
      {.name = "com.microsoft.FusedGemm",
       .min_operands = 2,
       .max_operands = 3,
       .attributes = WithActivation(
           GemmAttributes(),
           {Real("activation_alpha", 0), Real("activation_beta", 0)}),
       .lower = LowerFusedGemm},
      {.name = "com.microsoft.FusedMatMul",
       .min_operands = 2,
       .max_operands = 2,
       .attributes = {Flag("transA"), Flag("transB"), Flag("transBatchA"),
                      Flag("transBatchB"), Real("alpha", 1)},
       .lower = LowerFusedMatMul},
      {.name = "com.microsoft.Gelu",
       .lower = [](const Site& s) { return Activated("Gelu", s[0]); }},
      {.name = "com.microsoft.BiasGelu",
       .min_operands = 2,
       .max_operands = 2,
       .lower = [](const Site& s) { return LowerBiasedGelu(s, "Gelu"); }},
      {.name = "com.microsoft.FastGelu",
       .max_operands = 2,
       .lower = [](const Site& s) { return LowerBiasedGelu(s, "FastGelu"); }},
      {.name = "com.microsoft.MatMulIntegerToFloat",
       .min_operands = 4,
       .max_operands = 7,
       .domain = kQuantizedTypes,
       .attributes = {Omissions()},
       .lower =
           [](const Site& s) {
             return RealProduct({s[0], s[2], s[4]}, {s[1], s[3], s[5]}, s[6]);
           }},
      {.name = "com.microsoft.DynamicQuantizeMatMul",
       .min_operands = 3,
       .max_operands = 5,
       .domain = Only(DType::kF32),
       .attributes = {Omissions()},
       .lower = [](const Site& s) -> Lowered {
         MISFOLD_ASSIGN_OR_RETURN(const DynamicSteps a, DynamicStepsOf(s[0]));
         return RealProduct(a, {s[1], s[2], s[3]}, s[4]);
       }},
      {.name = "com.microsoft.QuickGelu",
       .attributes = {Real("alpha", 1.702)},
       .lower = [](const Site& s) -> Lowered {
         return s[0] * *Activated("Sigmoid", s[0] * s.Real("alpha"));
       }},
      QLinear("com.microsoft.QGemm", 9, LowerQGemm,
              {Flag("transA"), Flag("transB"), Real("alpha", 1)}),
      QLinear("com.microsoft.QLinearAdd", 8, LowerQLinearBinary<(operator+)>),
      QLinear("com.microsoft.QLinearMul", 8, LowerQLinearBinary<(operator*)>),
      QLinear(
          "com.microsoft.QLinearSigmoid", 5,
          [](const Site& s) { return LowerQLinearActivation(s, "Sigmoid"); }),
      QLinear("com.microsoft.QLinearSoftmax", 5, LowerQLinearSoftmax,
              {OneAxis(-1), {.name = "opset", .kind = FieldKind::kLabel}}),
      QLinear("com.microsoft.QLinearLeakyRelu", 5,
              [](const Site& s) {
                return LowerQLinearActivation(s, "LeakyRelu", s.Real("alpha"));
              },
              {Real("alpha", 0.01)}),
  };
}

}  // namespace misfold::onnx_ops
