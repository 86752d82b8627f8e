#include "ops/kit/activations.h"

#include <cmath>
#include <numbers>

namespace misfold::kit {

Value Clipped(Value x, double low, double high) {
  return Min(Max(x, x.Scalar(low)), x.Scalar(high));
}

Value UnlessNegative(Value x, Value otherwise) {
  return (x < 0).Choose(otherwise, x);
}

Value ExpMinusOne(Value x) {
  return x.Core("exponential-minus-one").Or(x.Core("exponential") + -1);
}
Value LogPlusOne(Value x) {
  return x.Core("log-plus-one").Or((x + 1).Core("log"));
}

Value SigmoidOf(Value x) {
  const Value y = x.Core("logistic");
  return x.Allows(kApproximateSigmoid) ? y.Approximated() : y;
}

// As a quotient of polynomials, a step may underflow where the result does not.
Value TanhOf(Value x) {
  const Value y = x.Core("tanh");
  return x.type() == DType::kF32
             ? y.Or(y + y.Around(0, FormatOf(x.type()).min_normal))
             : y;
}

Value SoftplusOf(Value x) {
  return Max(x, x.Scalar(0)) +
         LogPlusOne(x.Core("abs").Core("negate").Core("exponential"));
}

Value GeluOf(Value x) {
  return x * 0.5 * ((x * (1 / std::numbers::sqrt2)).Core("erf") + 1);
}

Value TanhGeluOf(Value x) {
  return x * 0.5 *
         (TanhOf((x + x * x * x * 0.044715) * std::sqrt(2 / std::numbers::pi)) +
          1);
}

}  // namespace misfold::kit
