// Activation functions, each by a formula that does not cancel.

#ifndef MISFOLD_OPS_KIT_ACTIVATIONS_H_
#define MISFOLD_OPS_KIT_ACTIVATIONS_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// The allowance for a sigmoid that is 0.5 plus a quotient of polynomials, whose
// error is absolute.
inline constexpr const char* kApproximateSigmoid = "approximate-sigmoid";

Value Clipped(Value x, double low, double high);
// `otherwise` where `x` is negative.
Value UnlessNegative(Value x, Value otherwise);
// Both also accept the plain formula, which cancels: specifications state it,
// and kernels follow them.
Value ExpMinusOne(Value x);
Value LogPlusOne(Value x);

Value SigmoidOf(Value x);
Value TanhOf(Value x);
Value SoftplusOf(Value x);
Value GeluOf(Value x);
// Gelu with tanh in place of erf.
Value TanhGeluOf(Value x);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_ACTIVATIONS_H_
