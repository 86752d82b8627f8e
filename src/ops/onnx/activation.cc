// Activations, Clip, Softmax, and the ops that do nothing.

#include <numbers>

#include "ops/onnx/families.h"
#include "ops/onnx/recipe.h"
#include "value/index.h"

namespace misfold::onnx_ops {
namespace {

Value Clipped(Value x, double low, double high) {
  return Min(Max(x, x.Scalar(low)), x.Scalar(high));
}

Value UnlessNegative(Value x, Value otherwise) {
  return x.WithSpecialsMarked()
      .Is(Direction::kLt, x.Scalar(0))
      .Choose(otherwise, x);
}

Lowered LowerClip(const Site& site) {
  // The default bounds are finite.
  Value result = site[0].WithSpecialsMarked();
  for (int bound : {1, 2}) {
    if (!site[bound]) continue;
    MISFOLD_REQUIRE(site[bound].rank() == 0, "its bounds must be scalars");
    result = (bound == 1 ? Max : Min)(result, site[bound]);
  }
  return result;
}

Lowered LowerSoftmax(const Site& site, bool logarithm) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return SoftmaxOf(site[0], axis, logarithm);
}

Lowered LowerDropout(const Site& site) {
  const Value kept = site[2] ? site[0].OnlyWhere(site[2].Core("not")) : site[0];
  // Before opset 12 the mask is open, and runtimes still differ.
  return site.Results({kept, site[0]
                                 .Scalar(1)
                                 .As(DType::kPred)
                                 .BroadcastTo(site[0].dims())
                                 .OnlyIf(false)});
}

NodeId GenerateClip(const Op& op, Draft& draft, NodeId x) {
  const Shape scalar(draft.shape(x).type);
  const auto bound = [&](double usual) {
    if (draft.Percent(20)) return kLeftOut;
    return draft.Percent(40) ? draft.Literal(Tensor::Of(scalar, {usual}))
                             : draft.Leaf(scalar);
  };
  const NodeId low = bound(0);
  return Recipe(op, draft).Add({x, low, bound(6)});
}

NodeId GeneratePRelu(const Op& op, Draft& draft, NodeId x) {
  return Recipe(op, draft).Add(
      {x, Weight(draft, x,
                 BroadcastableDims(draft, draft.shape(x).dims,
                                   /*may_add_axes=*/false))});
}

NodeId GenerateSoftmax(const Op& op, Draft& draft, NodeId x) {
  const int rank = draft.shape(x).rank();
  return rank == 0
             ? kNoNode
             : Recipe(op, draft).Set("axis", {draft.FocusAxis(rank)}).Add({x});
}

OnnxSchema Activation(absl::string_view name, int weight,
                      std::vector<OnnxAttribute> attributes,
                      decltype(OnnxSchema::lower) lower, int since = 1) {
  return {.name = name,
          .attributes = std::move(attributes),
          .since = since,
          .lower = lower,
          .generate = GenerateAlone,
          .weight = weight};
}

OnnxSchema SoftmaxSchema(absl::string_view name, int weight,
                         decltype(OnnxSchema::lower) lower) {
  return {.name = name,
          .attributes = {OneAxis(-1)},
          .since = 13,
          .lower = lower,
          .generate = GenerateSoftmax,
          .weight = weight};
}

}  // namespace

Value SoftmaxOf(Value x, const Ints& axes, bool logarithm) {
  const Value shifted = x - x.WithSpecialsMarked().Reduced("maximum", axes);
  const Value powers = shifted.Core("exponential");
  const Value total = powers.Reduced("add", axes);
  return (logarithm ? shifted - total.Core("log") : powers / total)
      .Approximated();
}

Lowered Activated(absl::string_view name, Value x, double alpha, double beta) {
  if (name.empty()) return x;
  if (name == "Relu") return Max(x, x.Scalar(0));
  if (name == "Clip") return Clipped(x, alpha, beta);
  if (name == "LeakyRelu") return UnlessNegative(x, x * alpha);
  if (name == "Sigmoid") return x.Core("logistic").Approximated();
  if (name == "Tanh") return x.Core("tanh").Approximated();
  if (name == "HardSigmoid") return Clipped(x * alpha + beta, 0, 1);
  if (name == "Elu")
    return UnlessNegative(x, (x.Core("exponential") + -1) * alpha);
  if (name == "Softplus")
    return Max(x, x.Scalar(0)) + x.Core("abs")
                                     .Core("negate")
                                     .Core("exponential")
                                     .Core("log-plus-one")
                                     .Approximated();
  if (name == "Softsign") return x / (x.Core("abs") + 1);
  if (name == "Gelu")
    return x *
           ((x * (1 / std::numbers::sqrt2)).Core("erf").Approximated() + 1) *
           0.5;
  return absl::UnimplementedError(
      absl::StrCat("misfold has no activation ", name));
}

std::vector<OnnxSchema> ActivationOps() {
  return {
      {.name = "Identity",
       .domain = kArrayTypes,
       .lower = [](const Site& s) -> Lowered { return s[0]; },
       .generate = GenerateAlone,
       .weight = 8},
      {.name = "Dropout",
       .max_operands = 3,
       .attributes = {Omissions(), OutputCount()},
       .ignored = {"seed", "ratio"},
       .lower = LowerDropout,
       .generate = GenerateAlone,
       .weight = 4},
      {.name = "Relu",
       .domain = kFloatTypes | kSignedTypes,
       .lower = [](const Site& s) { return Activated("Relu", s[0]); },
       .generate = GenerateAlone,
       .weight = 40,
       .least_opset =
           [](const Node& /*node*/, OperandShapes in) {
             return IsFloat(in[0]->type) ? 0 : 14;
           }},
      {.name = "Clip",
       .max_operands = 3,
       .domain = kNumberTypes,
       .attributes = {Omissions()},
       .lower = LowerClip,
       .generate = GenerateClip,
       .weight = 35},
      {.name = "PRelu",
       .min_operands = 2,
       .max_operands = 2,
       .since = 7,
       .lower = [](const Site& s) -> Lowered {
         return UnlessNegative(s[0], s[0] * s[1].BroadcastTo(s[0].dims()))
             .SpecialWith(s[1]);
       },
       .generate = GeneratePRelu,
       .weight = 3},
      Activation("LeakyRelu", 6, {Real("alpha", 0.01)},
                 [](const Site& s) {
                   return Activated("LeakyRelu", s[0], s.Real("alpha"));
                 }),
      Activation("Sigmoid", 6, {},
                 [](const Site& s) { return Activated("Sigmoid", s[0]); }),
      Activation("Tanh", 3, {},
                 [](const Site& s) { return Activated("Tanh", s[0]); }),
      Activation("HardSigmoid", 4, {Real("alpha", 0.2), Real("beta", 0.5)},
                 [](const Site& s) {
                   return Activated("HardSigmoid", s[0], s.Real("alpha"),
                                    s.Real("beta"));
                 }),
      Activation(
          "HardSwish", 2, {},
          [](const Site& s) -> Lowered {
            return s[0] * *Activated("HardSigmoid", s[0], 1.0 / 6, 0.5);
          },
          14),
      Activation("Elu", 2, {Real("alpha", 1)},
                 [](const Site& s) {
                   return Activated("Elu", s[0], s.Real("alpha"));
                 }),
      Activation(
          "Selu", 1,
          {Real("alpha", 1.67326319217681884765625),
           Real("gamma", 1.05070102214813232421875)},
          [](const Site& s) -> Lowered {
            return *Activated("Elu", s[0], s.Real("alpha")) * s.Real("gamma");
          },
          6),
      Activation("Softplus", 1, {},
                 [](const Site& s) { return Activated("Softplus", s[0]); }),
      Activation("Softsign", 1, {},
                 [](const Site& s) { return Activated("Softsign", s[0]); }),
      Activation("ThresholdedRelu", 1, {Real("alpha", 1)},
                 [](const Site& s) -> Lowered {
                   return s[0]
                       .WithSpecialsMarked()
                       .Is(Direction::kGt, s[0].Scalar(s.Real("alpha")))
                       .Choose(s[0], s[0].Scalar(0));
                 }),
      Activation(
          "Gelu", 1, {Choice("approximate", {"none", "tanh"})},
          [](const Site& s) -> Lowered {
            const Value x = s[0];
            if (s.Choice("approximate") == "none") return Activated("Gelu", x);
            return x *
                   (*Activated("Tanh", (x + x * x * x * 0.044715) *
                                           std::sqrt(2 / std::numbers::pi)) +
                    1) *
                   0.5;
          },
          20),
      SoftmaxSchema(
          "Softmax", 6,
          [](const Site& s) { return LowerSoftmax(s, /*logarithm=*/false); }),
      SoftmaxSchema(
          "LogSoftmax", 1,
          [](const Site& s) { return LowerSoftmax(s, /*logarithm=*/true); }),
  };
}

}  // namespace misfold::onnx_ops
