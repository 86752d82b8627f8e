// Softmax, and the normalizations by mean and variance.

#ifndef MISFOLD_OPS_KIT_NORMALIZATION_H_
#define MISFOLD_OPS_KIT_NORMALIZATION_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// The allowance for computing a variance as E[x^2] - E[x]^2, which loses digits
// to cancellation.
inline constexpr const char* kOnePassVariance = "one-pass-variance";

// log(sum(exp(x))), with the axes kept, for an `x` whose largest value is 0.
Value LogOfSummedPowers(Value x, const Ints& axes);
Value SoftmaxOf(Value x, const Ints& axes, bool logarithm = false);

// The type in which kernels keep statistics.
DType AtLeastF32(DType type);

// The statistics keep their axes, with size 1.
struct Standardization {
  Value normalized;
  Value mean;
  Value inverse_deviation;
};
// (x - mean) / sqrt(variance + epsilon) over `axes`.
Standardization Standardized(Value x, const Ints& axes, double epsilon);
// The same with the mean taken as zero, as in RMS normalization.
Standardization RmsNormalized(Value x, const Ints& axes, double epsilon);
// x * scale + bias, in the shape of `x`. Either may be absent.
Value ScaledAndShifted(Value x, Value scale, Value bias);

// With stored statistics. `given` has the scale, bias, mean and variance of
// each index of axis 1.
Value BatchNormalized(Value x, const std::array<Value, 4>& given,
                      double epsilon);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_NORMALIZATION_H_
