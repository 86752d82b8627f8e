// Between real numbers and steps, by real = scale * (step - zero_point).
// Quantizing rounds ties to even, and saturates.

#ifndef MISFOLD_OPS_KIT_QUANTIZATION_H_
#define MISFOLD_OPS_KIT_QUANTIZATION_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// The scale and zero point are for the whole tensor, or for each index along
// `axis`. The zero point may be absent.
Value RealOf(Value q, Value scale, Value zero_point, int64_t axis = 0);
// q - zero_point, in s32.
Value Centred(Value q, Value zero_point, int64_t axis);
// Steps of u8 that span the range of `x` and zero, with their scale and zero
// point.
struct DynamicSteps {
  Value steps;
  Value scale;
  Value zero_point;
};
DynamicSteps DynamicStepsOf(Value x);
// A bias in the steps of a product.
Value RealBias(Value bias, Value scale);
// A real sum that a kernel counts in steps of `scale`. That count may wrap at
// 32 bits.
Value Accumulated(Value sum, Value scale);
Value StepsOf(Value real, Value scale, Value zero_point, DType type,
              int64_t axis = 0);

// A scale or zero point that holds for `block` indices along `axis`, with one
// entry for each index.
Value SpreadOverBlocks(Value parameter, Value x, int64_t axis, int64_t block);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_QUANTIZATION_H_
