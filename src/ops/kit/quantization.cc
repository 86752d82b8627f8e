#include "ops/kit/quantization.h"

#include "ops/common.h"
#include "ops/quantization.h"

namespace misfold::kit {
namespace {

// A scale or zero point, ready to broadcast with `x`.
Value Spread(Value parameter, Value x, int64_t axis) {
  if (parameter.count() == 1 && parameter.rank() <= 1)
    return parameter.Reshaped({});
  if (parameter.rank() > 1) return parameter.BroadcastTo(x.dims());
  MISFOLD_ENSURE(
      x, axis >= 0 && axis < x.rank() && parameter.count() == x.size(axis),
      "scales and zero points need one entry for each index of axis ", axis);
  return parameter.Along(axis, x.rank());
}

Value SpreadScale(Value scale, Value zero_point, Value x, int64_t axis) {
  MISFOLD_ENSURE(x, IsFloat(scale.type()), "a scale must be a float");
  MISFOLD_ENSURE(x, !zero_point || zero_point.count() == scale.count(),
                 "a scale and its zero point must have one size");
  return Spread(scale, x, axis);
}

}  // namespace

Value Centred(Value q, Value zero_point, int64_t axis) {
  MISFOLD_ENSURE(q, Contains(kQuantizedTypes | Only(DType::kS32), q.type()),
                 TypeName(q.type()), " is no quantized type");
  if (!zero_point) return q.As(DType::kS32);
  MISFOLD_ENSURE(q, zero_point.type() == q.type(),
                 "a zero point must have the type of its values");
  const Value offset = Spread(zero_point.As(DType::kS32), q, axis);
  const Value steps = q.As(DType::kS32) - offset;
  if (q.type() != DType::kS32) return steps;
  // ONNX gives s32 no zero point: it is "supposed to be 0".
  return steps.OnlyWhere(offset == 0);
}

Value RealOf(Value q, Value scale, Value zero_point, int64_t axis) {
  const Value factor = SpreadScale(scale, zero_point, q, axis);
  const Value steps = Centred(q, zero_point, axis);
  const Value step = factor.As(DType::kF32);
  // A scale of 0 gives a zero, even for a `q` that is unspecified.
  const Value zero = step.Scalar(0).Or(step.Scalar(-0.0));
  return (step == 0)
      .Choose(zero, steps.As(DType::kF32) * step)
      .As(scale.type());
}

Value RealBias(Value bias, Value scale) {
  return bias ? bias.As(scale.type()) * scale : bias;
}

Value Accumulated(Value sum, Value scale) {
  const Value limit = Magnitude(scale) * 0x1p31;
  const Value wrapped = sum - sum.Core("sign") * limit * 2;
  return (Magnitude(sum) < limit).Choose(sum, sum.Or(wrapped));
}

Value StepsOf(Value real, Value scale, Value zero_point, DType type,
              int64_t axis) {
  if (zero_point) type = zero_point.type();
  MISFOLD_ENSURE(real, Contains(kQuantizedTypes, type), TypeName(type),
                 " is no quantized type");
  const Value divisor = SpreadScale(scale, zero_point, real, axis);
  const Value steps =
      (real / divisor).As(DType::kF32).Core("round-nearest-even");
  const Value lowest = steps.Scalar(MinInteger(type));
  const Value highest = steps.Scalar(MaxInteger(type));
  if (!zero_point) return Min(Max(lowest, steps), highest).As(type);
  const Value offset = Spread(zero_point.As(DType::kF32), real, axis);
  // Saturating first keeps the sum exact, and far from overflow.
  return (Min(Max(lowest - offset, steps), highest - offset) + offset).As(type);
}

DynamicSteps DynamicStepsOf(Value x) {
  const Value zero = x.Scalar(0);
  const Value low =
      Min(x.Reduced("minimum", Sequence(x.rank())).Reshaped({}), zero);
  const Value high =
      Max(x.Reduced("maximum", Sequence(x.rank())).Reshaped({}), zero);
  // For zeros alone the formula gives the scale 0, and runtimes take 1 or
  // 1/255.
  const Value is_flat = high == low;
  const Value scale = is_flat.Choose(x.Scalar(1), (high - low) / x.Scalar(255));
  const Value zero_point =
      StepsOf(low.Core("negate"), scale, x.Absent(), DType::kU8);
  const Value steps = StepsOf(x, scale, zero_point, DType::kU8);
  return {steps, is_flat.Choose(scale.Or(zero), scale), zero_point};
}

Value SpreadOverBlocks(Value parameter, Value x, int64_t axis, int64_t block) {
  const int64_t size = x.size(axis);
  MISFOLD_ENSURE(x,
                 block > 0 && axis >= 0 && axis < x.rank() &&
                     parameter.rank() == x.rank() &&
                     parameter.size(axis) == (size + block - 1) / block,
                 "it needs a scale for each block");
  return parameter.Taken(axis, parameter.Literal(Tabulate(
                                   Shape(DType::kS64, {size}), [&](int64_t i) {
                                     return Element::Integer(i / block);
                                   })));
}

}  // namespace misfold::kit
