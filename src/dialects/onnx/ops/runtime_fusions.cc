// The fused ops that ONNX Runtime emits. They are read, and never generated.

#include "dialects/onnx/ops/families.h"
#include "ops/common.h"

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
  const Value y = GemmOf(site, site[0], site[1], site[2], site.Real("beta"));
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
  const Value y = MatMulOf(FusedFactor(site[0], site.Int("transBatchA") != 0,
                                       site.Int("transA") != 0),
                           FusedFactor(site[1], site.Int("transBatchB") != 0,
                                       site.Int("transB") != 0));
  return y * site.Real("alpha");
}

template <Word kName>
Lowered LowerBiasedGelu(const Site& site) {
  if (!site[1]) return Activated(kName.text, site[0]);
  MISFOLD_REQUIRE(
      site[0].rank() > 0 && site[1].dims() == Ints{site[0].dims().back()},
      "its bias must be a vector as long as the last axis");
  return Activated(kName.text, site[0] + site[1]);
}

// The kernel sees rows alone. Each row of the bias serves a run of rows, or
// else they repeat in turn.
Lowered LowerBiasSoftmax(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", x.rank()));
  const int64_t width = Product(Take(x.dims(), AxesFrom(x, axis[0])));
  const int64_t count = site[1].count();
  MISFOLD_REQUIRE(
      count > 0 && width > 0 && count % width == 0 && x.count() % count == 0,
      "its bias does not repeat over its rows");
  const Ints dims = site.Int("is_inner_broadcast") != 0
                        ? Ints{count / width, x.count() / count, width}
                        : Ints{x.count() / count, count / width, width};
  const Value bias = site[1].Reshaped(site.Int("is_inner_broadcast") != 0
                                          ? Ints{dims[0], 1, width}
                                          : Ints{dims[1], width});
  return SoftmaxOf(x.Reshaped(dims) + bias, {2}).Reshaped(x.dims());
}

Lowered LowerNhwcMaxPool(const Site& site) {
  const int last = site[0].rank() - 1;
  MISFOLD_ASSIGN_OR_RETURN(const WindowOptions window,
                           WindowOf(site, site[0].Absent()));
  MISFOLD_ASSIGN_OR_RETURN(const Value y,
                           MaxPool(WithAxisMoved(site[0], last, 1), window));
  return WithAxisMoved(y, 1, last);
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

}  // namespace

std::vector<Schema> RuntimeFusions() {
  return {
      {.name = "com.microsoft.FusedConv",
       .operands = {2, 4},
       .attributes = WithActivation(
           ConvAttributes(), {ListOf("activation_params", FieldKind::kReal)}),
       .lower = LowerFusedConv},
      {.name = "com.microsoft.FusedGemm",
       .operands = {2, 3},
       .attributes = WithActivation(
           GemmAttributes(),
           {Real("activation_alpha", 0), Real("activation_beta", 0)}),
       .lower = LowerFusedGemm},
      {.name = "com.microsoft.FusedMatMul",
       .operands = {2},
       .attributes = {Flag("transA"), Flag("transB"), Flag("transBatchA"),
                      Flag("transBatchB"), Real("alpha", 1)},
       .lower = LowerFusedMatMul},
      {.name = "com.microsoft.Gelu", .lower = LowerBiasedGelu<"Gelu">},
      {.name = "com.microsoft.BiasGelu",
       .operands = {2},
       .lower = LowerBiasedGelu<"Gelu">},
      {.name = "com.microsoft.FastGelu",
       .operands = {1, 2},
       .lower = LowerBiasedGelu<"FastGelu">},
      {.name = "com.microsoft.QuickGelu",
       .attributes = {Real("alpha", 1.702)},
       .lower = [](const Site& s) -> Lowered {
         return s[0] * *Activated("Sigmoid", s[0] * s.Real("alpha"));
       }},
      {.name = "com.microsoft.TransposeMatMul",
       .operands = {2},
       .attributes = {Flag("transA"), Flag("transB"), Real("alpha", 1)},
       .lower = LowerFusedMatMul},
      {.name = "com.microsoft.BiasSoftmax",
       .operands = {2},
       .attributes = {OneAxis(1), Required(Flag("is_inner_broadcast"))},
       .lower = LowerBiasSoftmax},
      {.name = "com.microsoft.NhwcMaxPool",
       .domain = Only(DType::kS8) | Only(DType::kU8),
       .attributes = PoolAttributes(),
       .lower = LowerNhwcMaxPool},
  };
}

}  // namespace misfold::onnx_ops
