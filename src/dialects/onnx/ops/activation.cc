// Activations, Clip, Softmax, and the ops that do nothing.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"

namespace misfold::onnx_ops {
namespace {

template <Word kName>
Lowered LowerActivation(const Site& site) {
  return Activated(kName.text, site[0], site.Real("alpha"), site.Real("beta"));
}

Lowered LowerClip(const Site& site) {
  Value y = site[0];
  for (int bound : {1, 2}) {
    if (!site[bound]) continue;
    MISFOLD_REQUIRE(site[bound].rank() == 0, "its bounds must be scalars");
    y = (bound == 1 ? Max : Min)(y, site[bound]);
  }
  if (!IsFloat(y.type()) || (site[1] && site[2])) return y;
  // The default bounds are finite, though ONNX's reference leaves them out.
  const double largest = FormatOf(y.type()).max;
  const auto exactly = [&](double bound) {
    return y.Literal(Tensor::Of(Shape(y.type()), {bound}));
  };
  return Min(Max(site[0], site[1] ? site[1] : exactly(-largest)),
             site[2] ? site[2] : exactly(largest))
      .SpecialWith(y);
}

// Kernels compute both sides, and multiply one of them by zero.
Lowered LowerPRelu(const Site& site) {
  const Value sloped = site[0] * site[1].BroadcastTo(site[0].dims());
  const Value y = UnlessNegative(site[0], sloped);
  return IsFloat(y.type()) ? y.SpecialWith(sloped) : y;
}

Value HardSwish(Value x) {
  return x * *Activated("HardSigmoid", x, 1.0 / 6, 0.5);
}
Value Mish(Value x) { return x * TanhOf(SoftplusOf(x)); }

Lowered LowerSelu(const Site& site) {
  return *LowerActivation<"Elu">(site) * site.Real("gamma");
}

Lowered LowerGelu(const Site& site) {
  return (site.Choice("approximate") == "none" ? GeluOf : TanhGeluOf)(site[0]);
}

Lowered LowerShrink(const Site& site) {
  const Value x = site[0];
  const double bound = site.Real("lambd");
  return (x < -bound)
      .Choose(x + site.Real("bias"),
              (x > bound).Choose(x + -site.Real("bias"), x.Scalar(0)));
}

template <bool kLogarithm>
Lowered LowerSoftmax(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return SoftmaxOf(site[0], axis, kLogarithm);
}

// Before opset 13, the axis and all that follow it count as one.
template <bool kLogarithm>
Lowered LowerFlatSoftmax(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return SoftmaxOf(site[0], AxesFrom(site[0], axis[0]), kLogarithm);
}

// In training, any element may be dropped, and the others are scaled up. ONNX
// defines that only for a ratio in [0, 1).
Lowered LowerDropout(const Site& site) {
  const Value x = site[0];
  const Value all = x.Scalar(1).As(DType::kPred).BroadcastTo(x.dims());
  if (!site[2]) return site.Results({x, all});
  MISFOLD_REQUIRE(site[2].count() == 1 && (!site[1] || site[1].count() == 1),
                  "ratio and training_mode must be scalars");
  const Value ratio = site[1] ? site[1].Reshaped({}) : x.Scalar(0.5);
  const Value drops = site[2].Reshaped({}) & (ratio != 0);
  const Value scaled = x / (ratio.Scalar(1) - ratio).As(x.type());
  const Value is_a_ratio = (ratio >= 0) & (ratio < 1);
  return site.Results({drops.Choose(scaled.Or(x * 0).OnlyWhere(is_a_ratio), x),
                       drops.Choose(all.Or(all.Core("not")), all)});
}

NodeId GenerateClip(Recipe& r) {
  const Shape scalar(r.type());
  const auto bound = [&](double usual) {
    if (r.Percent(20)) return kLeftOut;
    return r.Percent(40) ? r.draft().Literal(Tensor::Of(scalar, {usual}))
                         : r.draft().Leaf(scalar);
  };
  const NodeId low = bound(0);
  return r.Add({r.x(), low, bound(6)});
}

NodeId GeneratePRelu(Recipe& r) {
  return r.Add({r.x(), r.Weight(r.Broadcastable(r.dims(),
                                                /*may_grow=*/false))});
}

Schema Activation(absl::string_view name, int weight,
                  std::vector<AttributeSchema> attributes,
                  decltype(Schema::lower) lower) {
  return {.name = name,
          .attributes = std::move(attributes),

          .lower = lower,
          .generate = GenerateAlone,
          .weight = weight,
          .widened = kHalfTypes};
}

Schema FlatSoftmaxSchema(absl::string_view name,
                         decltype(Schema::lower) lower) {
  return {.name = name,
          .attributes = {Required(OneAxis(1))},
          .lower = lower,
          .widened = kHalfTypes,
          .last_opset = [](const Node& node, OperandShapes in) {
            return node.attribute(0) == in[0]->rank() - 1 ? kAnyNumber : 12;
          }};
}

Schema SoftmaxSchema(absl::string_view name, absl::string_view older,
                     int weight, decltype(Schema::lower) lower) {
  return {.name = name,
          .attributes = {OneAxis(-1)},
          .since = 13,
          .lower = lower,
          .generate = GenerateAlongAxis,
          .weight = weight,
          .widened = kHalfTypes,
          .older = older};
}

}  // namespace

Lowered Activated(absl::string_view name, Value x, double alpha, double beta) {
  if (name.empty()) return x;
  if (name == "Relu") return Max(x, x.Scalar(0));
  if (name == "Clip") return Clipped(x, alpha, beta);
  if (name == "LeakyRelu") return UnlessNegative(x, x * alpha);
  if (name == "Sigmoid") return SigmoidOf(x);
  if (name == "Tanh") return TanhOf(x);
  if (name == "HardSigmoid") return Clipped(x * alpha + beta, 0, 1);
  if (name == "Elu") return UnlessNegative(x, ExpMinusOne(x) * alpha);
  if (name == "Softplus") return SoftplusOf(x);
  if (name == "Softsign") return x / (x.Core("abs") + 1);
  if (name == "Gelu") return GeluOf(x);
  if (name == "FastGelu") return TanhGeluOf(x);
  return Unsupported("misfold has no activation ", name);
}

std::vector<Schema> ActivationOps() {
  return {
      {.name = "Identity",
       .domain = kArrayTypes,
       .lower = [](const Site& s) -> Lowered { return s[0]; },
       .generate = GenerateAlone,
       .weight = 8},
      {.name = "Dropout",
       .operands = {1, 3},
       .attributes = {Omissions(), OutputCount()},
       .ignored = {"seed", "ratio"},
       .since = 10,
       .lower = LowerDropout,
       .generate = GenerateAlone,
       .weight = 4,
       .least_opset = [](const Node& /*node*/,
                         OperandShapes in) { return in.size() > 1 ? 12 : 0; },
       .older = "Dropout-7"},
      // Its mask has the type of its input.
      {.name = "Dropout-7",
       .attributes = {Real("ratio", 0.5), OutputCount()},
       .since = 7,
       .lower = [](const Site& s) -> Lowered {
         return s.Results({s[0], s[0].Scalar(1).BroadcastTo(s[0].dims())});
       },
       .last_opset = UpToOpset<9>},
      {.name = "Relu",
       .domain = kFloatTypes | kSignedTypes,
       .lower = LowerActivation<"Relu">,
       .generate = GenerateAlone,
       .weight = 40,
       .least_opset =
           [](const Node& /*node*/, OperandShapes in) {
             return IsFloat(in[0]->type) ? 0 : 14;
           }},
      {.name = "Clip",
       .operands = {1, 3},
       .domain = kNumberTypes,
       .attributes = {Omissions()},
       .since = 11,
       .lower = LowerClip,
       .generate = GenerateClip,
       .weight = 35,
       .older = "Clip-6"},
      {.name = "Clip-6",
       .attributes = {Real("min", -FormatOf(DType::kF32).max),
                      Real("max", FormatOf(DType::kF32).max)},
       .since = 6,
       .lower = [](const Site& s) -> Lowered {
         const Value y = Clipped(s[0], s.Real("min"), s.Real("max"));
         // Only later versions say which bound wins if they cross.
         return (s.Real("min") > s.Real("max") ? y.Or(y.Scalar(s.Real("min")))
                                               : y)
             .SpecialWith(s[0]);
       },
       .last_opset = UpToOpset<10>},
      {.name = "PRelu",
       .operands = {2},
       .domain = kFloatTypes | kWideIntegerTypes,
       .since = 7,
       .lower = LowerPRelu,
       .generate = GeneratePRelu,
       .weight = 3},
      Activation("LeakyRelu", 6, {Real("alpha", 0.01)},
                 LowerActivation<"LeakyRelu">),
      Activation("Sigmoid", 6, {}, LowerActivation<"Sigmoid">),
      Activation("Tanh", 3, {}, LowerActivation<"Tanh">),
      Activation("HardSigmoid", 4, {Real("alpha", 0.2), Real("beta", 0.5)},
                 LowerActivation<"HardSigmoid">),
      Since(14, Activation("HardSwish", 2, {}, LowerWith<HardSwish>)),
      Activation("Elu", 2, {Real("alpha", 1)}, LowerActivation<"Elu">),
      Since(6, Activation("Selu", 1,
                          {Real("alpha", 1.67326319217681884765625),
                           Real("gamma", 1.05070102214813232421875)},
                          LowerSelu)),
      Activation("Softplus", 1, {}, LowerActivation<"Softplus">),
      Since(18, Activation("Mish", 1, {}, LowerWith<Mish>)),
      {.name = "Swish",
       .attributes = {Real("alpha", 1)},
       .since = 24,
       .lower = [](const Site& s) -> Lowered {
         return s[0] * SigmoidOf(s[0] * s.Real("alpha"));
       },
       .widened = kHalfTypes},
      {.name = "Celu",
       .attributes = {Real("alpha", 1)},
       .since = 12,
       .lower = [](const Site& s) -> Lowered {
         return UnlessNegative(
             s[0], ExpMinusOne(s[0] / s[0].Scalar(s.Real("alpha"))) *
                       s.Real("alpha"));
       },
       .widened = kHalfTypes},
      Since(9, Activation("Shrink", 1, {Real("bias", 0), Real("lambd", 0.5)},
                          LowerShrink)),
      Activation("Softsign", 1, {}, LowerActivation<"Softsign">),
      Since(10,
            Activation(
                "ThresholdedRelu", 1, {Real("alpha", 1)},
                [](const Site& s) -> Lowered {
                  return (s[0] > s.Real("alpha")).Choose(s[0], s[0].Scalar(0));
                })),
      Since(20, Activation("Gelu", 1, {Choice("approximate", {"none", "tanh"})},
                           LowerGelu)),
      SoftmaxSchema("Softmax", "Softmax-11", 6, LowerSoftmax<false>),
      SoftmaxSchema("LogSoftmax", "LogSoftmax-11", 1, LowerSoftmax<true>),
      FlatSoftmaxSchema("Softmax-11", LowerFlatSoftmax<false>),
      FlatSoftmaxSchema("LogSoftmax-11", LowerFlatSoftmax<true>),
  };
}

}  // namespace misfold::onnx_ops
