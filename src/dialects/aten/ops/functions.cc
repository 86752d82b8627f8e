// Elementwise ops of one operand: functions, activations and conversions.

#include "ops/kit/functions.h"

#include <numbers>

#include "dialects/aten/ops/families.h"
#include "ops/kit/activations.h"

namespace misfold::aten {
namespace {

using kit::LowerUnary;
using kit::LowerWith;
using Lowering = Lowered (*)(const Call&);

// A function whose result is a float, whatever its operand is.
Definition Function(absl::string_view signature, Lowering lower,
                    int weight = 1) {
  return {signature,   lower,       Promotion::kFloat,
          kTorchTypes, kHasInPlace, weight};
}

// Far from zero both functions are log(2x), and their formulas would overflow.
template <Value (*kFunction)(Value)>
Lowered LowerArea(const Call& call) {
  const Value x = call[0];
  const Value size = kFunction == kit::AreaSine ? x.Core("abs") : x;
  return (size > x.Scalar(0x1p30))
      .Choose(x.Core("sign") * (size.Core("log") + std::numbers::ln2),
              kFunction(x));
}

Definition Activation(absl::string_view signature, Lowering lower,
                      absl::string_view prefix = kFunctional) {
  return OnFloats(signature, lower, 1, nullptr, prefix);
}

// It leaves an integer as it is.
Definition Rounding(absl::string_view signature, Lowering lower) {
  return {signature, lower, Promotion::kSame, kTorchNumbers, kHasInPlace, 1};
}

template <Word kCoreOp>
Lowered LowerRounding(const Call& call) {
  return IsFloat(call.type()) ? call[0].Core(kCoreOp.text) : call[0];
}

Definition Test(absl::string_view signature, Lowering lower) {
  return {signature, lower, Promotion::kSame, kTorchTypes, 0, 1};
}

Value IsInfinite(Value x) {
  if (!IsFloat(x.type())) return IsNan(x);
  return x.Core("abs") == x.Scalar(HUGE_VAL);
}

Value SignOf(Value x) {
  const Value zero = x.Scalar(0);
  return (x > zero).As(x.type()) - (x < zero).As(x.type());
}

Value Log2(Value x) { return x.Core("log") * std::numbers::log2e; }
Value Log10(Value x) { return x.Core("log") * std::numbers::log10e; }
Value HardSigmoid(Value x) { return kit::Clipped(x + 3, 0, 6) / x.Scalar(6); }

Lowered LowerNanToNum(const Call& call) {
  const Value x = call[0];
  if (!IsFloat(call.type())) return x;
  const double highest = FormatOf(call.type()).max;
  const auto or_else = [&](int index, double number) {
    return call[index] ? call[index] : x.Scalar(number);
  };
  const Value limit = (x > 0).Choose(or_else(2, highest), or_else(3, -highest));
  return IsNan(x).Choose(or_else(1, 0), IsInfinite(x).Choose(limit, x));
}

Lowered LowerElu(const Call& call) {
  return (call[0] > call[0].Scalar(0))
      .Choose(call[0] * call[2],
              kit::ExpMinusOne(call[0] * call[3]) * call[1] * call[2]);
}

Lowered LowerSoftplus(const Call& call) {
  const Value scaled = call[0] * call[1];
  return (scaled > call[2])
      .Choose(call[0], (kit::SoftplusOf(scaled) / call[1])
                           .SpecialWith(scaled.Core("exponential")));
}

// A kernel for 16-bit floats may round the root.
Lowered LowerInverseRoot(const Call& call) {
  const Value x = call[0];
  if (x.type() == call.type()) return x.Core("rsqrt");
  return x.Core("rsqrt").Or(x.Scalar(1) /
                            call.Rounded(x.Core("sqrt")).As(x.type()));
}

Lowered LowerRoundDecimals(const Call& call) {
  const Value scale =
      call[0].Scalar(std::pow(10.0, static_cast<double>(call.Int("decimals"))));
  return (call[0] * scale).Core("round-nearest-even") / scale;
}

Lowered LowerHardtanh(const Call& call) {
  MISFOLD_REQUIRE(call.Real("min_val") <= call.Real("max_val"),
                  "min_val is above max_val");
  for (const char* name : {"min_val", "max_val"})
    MISFOLD_RETURN_IF_ERROR(
        call.Checked(call.Scalar(name), call.type()).status());
  return Min(Max(call[0], call[1]), call[2]);
}

Lowered LowerThreshold(const Call& call) {
  for (const char* name : {"threshold", "value"})
    MISFOLD_RETURN_IF_ERROR(
        call.Checked(call.Scalar(name), call.type()).status());
  return (call[0] <= call[1]).Choose(call[2], call[0]);
}

Lowered LowerGlu(const Call& call) {
  const int64_t dim = call.Int("dim");
  const int64_t size = call[0].size(dim);
  MISFOLD_REQUIRE(size % 2 == 0, "its dim must have an even size");
  return call[0].Sliced(dim, 0, size / 2) *
         kit::SigmoidOf(call[0].Sliced(dim, size / 2, size));
}

Lowered LowerSoftshrink(const Call& call) {
  MISFOLD_REQUIRE(call.Real("lambd") >= 0 && std::isfinite(call.Real("lambd")),
                  "lambd must be finite and not negative");
  MISFOLD_RETURN_IF_ERROR(
      call.Checked(call.Scalar("lambd"), call.type()).status());
  const Value x = call[0];
  const Value lambda = call.Rounded(call[1]).As(x.type()).Or(call[1]);
  return (x.Core("abs") <= lambda)
      .Choose(x.Scalar(0), x - x.Core("sign") * lambda)
      .SpecialWith(x);
}

Lowered LowerLogit(const Call& call) {
  const double epsilon = call.Scalar("eps").is_none() ? -1 : call.Real("eps");
  MISFOLD_REQUIRE(epsilon <= 0.5, "eps must not exceed 0.5");
  const Value one = call[0].Scalar(1);
  const Value p =
      epsilon < 0 ? call[0] : Min(Max(call[0], call[1]), one - call[1]);
  return (p / (one - p)).Core("log");
}

Lowered LowerDropout(const Call& call) {
  MISFOLD_REQUIRE(call.Real("p") >= 0 && call.Real("p") <= 1,
                  "p is no probability");
  if (call.Flag("training") && call.Real("p") > 0)
    return Unsupported("it is random");
  return call[0];
}

Lowered LowerConversion(const Call& call) {
  return call[0].As(call.Type().value_or(call.type()));
}

}  // namespace

Definitions FunctionOps() {
  constexpr Promotion kSame = Promotion::kSame;
  constexpr Promotion kNone = Promotion::kNone;
  Definitions ops = {
      {"clone(Tensor self)", LowerWith<kit::Itself>, kNone, kTorchTypes, 0, 6,
       nullptr, kMethod, "", "lift_fresh_copy alias_copy"},
      {"to(Tensor self, dtype dtype)", LowerConversion, kNone, kTorchTypes,
       kView, 10, nullptr, kMethod},
      {"_to_copy(Tensor self, *, dtype? dtype=None)", LowerConversion, kNone,
       kTorchTypes, 0, 0, nullptr, kAtenOnly},
      {"convert_element_type(Tensor self, dtype dtype)", LowerConversion, kNone,
       kTorchTypes, 0, 0, nullptr, kPrimsOnly},
      // No fields, since the reducer puts it in place of any op.
      {"abs(Tensor self)", LowerWith<kit::Magnitude>, kSame, kTorchNumbers, 0,
       2},
      {"neg(Tensor self)", LowerUnary<"negate">, kSame, kTorchNumbers,
       kHasInPlace, 3},
      {"sign(Tensor self)", LowerWith<SignOf>, kSame, kTorchTypes, kHasInPlace,
       1, nullptr, "torch.", "", "sgn"},
      {"square(Tensor self)",
       [](const Call& c) -> Lowered {
         return c[0].Apply("power", c[0].Scalar(2));
       },
       kSame, kTorchNumbers, 0, 1},
      {"relu(Tensor self)",
       [](const Call& c) -> Lowered { return Max(c[0], c[0].Scalar(0)); },
       kSame, kTorchNumbers, kHasInPlace, 6},
      {"bitwise_not(Tensor self)", LowerWith<Not>, kNone, kTorchLogic,
       kHasInPlace, 1},
      {"logical_not(Tensor self)",
       [](const Call& c) -> Lowered { return Not(c[0].As(DType::kPred)); },
       kNone, kTorchTypes, 0, 1},
      Test("isnan(Tensor self)", LowerWith<IsNan>),
      Test("isinf(Tensor self)", LowerWith<IsInfinite>),
      Test("isfinite(Tensor self)",
           [](const Call& c) -> Lowered {
             return Not(IsNan(c[0]) | IsInfinite(c[0]));
           }),
      Rounding("floor(Tensor self)", LowerRounding<"floor">),
      Rounding("ceil(Tensor self)", LowerRounding<"ceil">),
      Rounding("round(Tensor self)", LowerRounding<"round-nearest-even">),
      Rounding("trunc(Tensor self)",
               [](const Call& c) -> Lowered {
                 return IsFloat(c.type()) ? Truncated(c[0]) : c[0];
               }),
      Activation("round/decimals(Tensor self, *, int decimals)",
                 LowerRoundDecimals, "torch."),
      Activation(
          "frac(Tensor self)",
          [](const Call& c) -> Lowered { return c[0] - Truncated(c[0]); },
          "torch."),
      {"nan_to_num(Tensor self, Scalar? nan=None, Scalar? posinf=None, Scalar? "
       "neginf=None)",
       LowerNanToNum, kSame, kTorchTypes, 0, 1},
      Function("reciprocal(Tensor self)", LowerWith<kit::Reciprocal>, 2),
      Function("sqrt(Tensor self)", LowerUnary<"sqrt">, 2),
      Function("rsqrt(Tensor self)", LowerInverseRoot),
      Function("exp(Tensor self)", LowerUnary<"exponential">, 2),
      Function("exp2(Tensor self)",
               [](const Call& c) -> Lowered {
                 return c[0].Scalar(2).Apply("power", c[0]);
               }),
      Function("expm1(Tensor self)", LowerWith<kit::ExpMinusOne>),
      Function("log(Tensor self)", LowerUnary<"log">),
      Function("log2(Tensor self)", LowerWith<Log2>),
      Function("log10(Tensor self)", LowerWith<Log10>),
      Function("log1p(Tensor self)", LowerWith<kit::LogPlusOne>),
      Function("sigmoid(Tensor self)", LowerWith<kit::SigmoidOf>, 2),
      Function("tanh(Tensor self)", LowerWith<kit::TanhOf>, 3),
      Function("erf(Tensor self)", LowerUnary<"erf">),
      Function("sin(Tensor self)", LowerUnary<"sine">),
      Function("cos(Tensor self)", LowerUnary<"cosine">),
      Function("tan(Tensor self)", LowerUnary<"tan">, 0),
      Function("asin(Tensor self)", LowerWith<kit::ArcSine>, 0),
      Function("acos(Tensor self)", LowerWith<kit::ArcCosine>, 0),
      Function("atan(Tensor self)", LowerWith<kit::ArcTangent>, 0),
      Function("sinh(Tensor self)", LowerWith<kit::HyperbolicSine>, 0),
      Function("cosh(Tensor self)", LowerWith<kit::HyperbolicCosine>, 0),
      Function("asinh(Tensor self)", LowerArea<kit::AreaSine>, 0),
      Function("acosh(Tensor self)", LowerArea<kit::AreaCosine>, 0),
      Function("atanh(Tensor self)", LowerWith<kit::AreaTangent>, 0),
      Activation("gelu(Tensor self, *, none|tanh approximate=none)",
                 [](const Call& c) -> Lowered {
                   return c.Choice("approximate") == "tanh"
                              ? kit::TanhGeluOf(c[0])
                              : kit::GeluOf(c[0]);
                 }),
      Activation(
          "silu(Tensor self)",
          [](const Call& c) -> Lowered { return c[0] * kit::SigmoidOf(c[0]); }),
      Activation("mish(Tensor self)",
                 [](const Call& c) -> Lowered {
                   return c[0] * kit::TanhOf(kit::SoftplusOf(c[0]));
                 }),
      Activation("hardsigmoid(Tensor self)", LowerWith<HardSigmoid>),
      Activation(
          "hardswish(Tensor self)",
          [](const Call& c) -> Lowered { return c[0] * HardSigmoid(c[0]); }),
      Activation("hardtanh(Tensor self, Scalar min_val=-1, Scalar max_val=1)",
                 LowerHardtanh),
      Activation("leaky_relu(Tensor self, Scalar negative_slope=0.01)",
                 [](const Call& c) -> Lowered {
                   return (c[0] > c[0].Scalar(0)).Choose(c[0], c[0] * c[1]);
                 }),
      Activation("elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar "
                 "input_scale=1)",
                 LowerElu, kAtenOnly),
      Activation("softplus(Tensor self, Scalar beta=1, Scalar threshold=20)",
                 LowerSoftplus),
      Activation("threshold(Tensor self, Scalar threshold, Scalar value)",
                 LowerThreshold, "torch."),
      Activation("glu(Tensor self, dim dim=-1)", LowerGlu),
      Activation("celu(Tensor self, Scalar alpha=1.0)",
                 [](const Call& c) -> Lowered {
                   return (c[0] > c[0].Scalar(0))
                       .Choose(c[0], kit::ExpMinusOne(c[0] / c[1]) * c[1]);
                 }),
      Activation(
          "hardshrink(Tensor self, Scalar lambd=0.5)",
          [](const Call& c) -> Lowered {
            return (c[0].Core("abs") <= c[1]).Choose(c[0].Scalar(0), c[0]);
          }),
      Activation("softshrink(Tensor self, Scalar lambd=0.5)", LowerSoftshrink),
      Activation("logit(Tensor self, Scalar? eps=None)",
                 Without16Bits<LowerLogit>, "torch."),
      {"dropout(Tensor self, Scalar p=0.5, bool training=True)", LowerDropout,
       kNone, kFloatTypes, kView, 0, nullptr, kFunctional},
  };
  for (Definition& op : ops)
    op.properties |= op.lower != LowerGlu ? kPointwise : 0;
  return ops;
}

}  // namespace misfold::aten
