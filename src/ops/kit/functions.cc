#include "ops/kit/functions.h"

namespace misfold::kit {
namespace {

// From the 64th on, an integer's powers wrap or depend on the parity alone. So
// an exponent of any type has a stand-in that fits the base's type.
Value SmallExponent(Value exponent) {
  const Value limited =
      Max(Min(exponent, exponent.Scalar(64)), exponent.Scalar(-64));
  return (limited == exponent)
      .Choose(exponent,
              limited + exponent.Apply("remainder", exponent.Scalar(2)));
}

// sqrt(1 - x * x), in factors that keep their digits near 1.
Value OtherLeg(Value x) { return ((x.Scalar(1) - x) * (x + 1)).Core("sqrt"); }

}  // namespace

Lowered PowerOf(Value base, Value exponent) {
  const DType type = base.type();
  MISFOLD_REQUIRE(exponent.type() != DType::kPred,
                  "its exponent must be a number");
  if (exponent.type() == type || type == DType::kF64)
    return base.Apply("power", exponent.As(type));
  if (!IsFloat(type) && !IsFloat(exponent.type()))
    return base.Apply("power", SmallExponent(exponent).As(type));
  const Value power =
      base.As(DType::kF64).Apply("power", exponent.As(DType::kF64)).As(type);
  // A library's pow is not rounded correctly.
  return IsFloat(type) ? power * power.Around(1, 2 * FormatOf(type).epsilon)
                       : power;
}

Value FlooredRemainder(Value x, Value divisor) {
  const Value remainder = x.Apply("remainder", divisor);
  const Value zero = remainder.Scalar(0);
  const Value signs_differ = (remainder < zero).Apply("xor", divisor < zero);
  return (signs_differ & (remainder != zero))
      .Choose(remainder + divisor, remainder);
}

Value ArcSine(Value x) { return x.Apply("atan2", OtherLeg(x)); }
Value ArcCosine(Value x) { return OtherLeg(x).Apply("atan2", x); }
Value ArcTangent(Value x) { return x.Apply("atan2", x.Scalar(1)); }

Value HyperbolicSine(Value x) {
  return (x.Core("exponential-minus-one") -
          x.Core("negate").Core("exponential-minus-one")) *
         0.5;
}

Value HyperbolicCosine(Value x) {
  return (x.Core("exponential") + x.Core("negate").Core("exponential")) * 0.5;
}

Value AreaSine(Value x) {
  const Value size = x.Core("abs");
  const Value square = size * size;
  return x.Core("sign") *
         (size + square / ((square + 1).Core("sqrt") + 1)).Core("log-plus-one");
}

Value AreaCosine(Value x) {
  const Value excess = x + -1;
  return (excess + excess.Core("sqrt") * (x + 1).Core("sqrt"))
      .Core("log-plus-one");
}

Value AreaTangent(Value x) {
  return (x.Core("log-plus-one") - x.Core("negate").Core("log-plus-one")) * 0.5;
}

}  // namespace misfold::kit
