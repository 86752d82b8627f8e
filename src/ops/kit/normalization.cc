#include "ops/kit/normalization.h"

namespace misfold::kit {

Value LogOfSummedPowers(Value x, const Ints& axes) {
  MISFOLD_ENSURE(x, IsFloat(x.type()), "it needs floats");
  const Value powers = x.Core("exponential");
  const Value total = powers.Reduced("add", axes);
  // The largest term, exp(0), is 1, and adding it would round the small terms
  // away.
  const Value is_one = x == 0;
  const Value rest = is_one.Choose(x.Scalar(0), powers).Reduced("add", axes) +
                     (is_one.As(x.type()).Reduced("add", axes) + -1);
  // Where it is in doubt which power that is, the total still bounds the rest.
  const double error = 4 * FormatOf(x.type()).epsilon;
  return Min(Max(rest, total + -1 + -error), total + -1 + error)
      .Core("log-plus-one")
      .Or(total.Core("log"));
}

Value SoftmaxOf(Value x, const Ints& axes, bool logarithm) {
  const Value shifted = x - x.Reduced("maximum", axes);
  if (logarithm) return shifted - LogOfSummedPowers(shifted, axes);
  const Value powers = shifted.Core("exponential");
  return powers / powers.Reduced("add", axes);
}

DType AtLeastF32(DType type) {
  return type == DType::kF64 ? type : DType::kF32;
}

Standardization Standardized(Value x, const Ints& axes, double epsilon) {
  const Value mean = x.Mean(axes);
  const Value deviation = x - mean;
  // As a product, the square could be multiplied out, and would cancel.
  Value variance = deviation.Apply("power", x.Scalar(2)).Mean(axes);
  if (x.Allows(kOnePassVariance))
    variance = variance.OrUnlessOverflowed((x * x).Mean(axes) - mean * mean);
  const Value inverse =
      x.Scalar(1) / (Max(variance, x.Scalar(0)) + epsilon).Core("sqrt");
  return {deviation * inverse, mean, inverse};
}

Standardization RmsNormalized(Value x, const Ints& axes, double epsilon) {
  const Value inverse =
      x.Scalar(1) / ((x * x).Mean(axes) + epsilon).Core("sqrt");
  return {x * inverse, x.Scalar(0).BroadcastTo(inverse.dims()), inverse};
}

Value ScaledAndShifted(Value x, Value scale, Value bias) {
  const Value scaled = scale ? x * scale.BroadcastTo(x.dims()) : x;
  return bias ? scaled + bias.BroadcastTo(x.dims()) : scaled;
}

Value BatchNormalized(Value x, const std::array<Value, 4>& given,
                      double epsilon) {
  const int rank = x.rank();
  MISFOLD_ENSURE(x, rank >= 1, "its input needs a batch dimension");
  DType type = x.type();
  for (int i = 1; i <= 4; ++i) {
    MISFOLD_ENSURE(
        x,
        given[i - 1].dims() == Ints{x.size(1)} && IsFloat(given[i - 1].type()),
        "operand ", i, " needs one float for each channel");
    if (given[i - 1].type() != type)
      type =
          given[i - 1].type() == DType::kF64 ? DType::kF64 : AtLeastF32(type);
  }
  const auto spread = [&](int i) {
    return given[i - 1].As(type).Along(1, rank);
  };
  const Value factor = spread(1) / (spread(4) + epsilon).Core("sqrt");
  return ((x.As(type) - spread(3)) * factor + spread(2)).As(x.type());
}

}  // namespace misfold::kit
