// Functions of numbers that are no core op.

#ifndef MISFOLD_OPS_KIT_FUNCTIONS_H_
#define MISFOLD_OPS_KIT_FUNCTIONS_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// The result has the type of `base`, and the exponent keeps its own precision.
Lowered PowerOf(Value base, Value exponent);
// The remainder with the sign of the divisor, as in Python.
Value FlooredRemainder(Value x, Value divisor);

inline Value Itself(Value x) { return x; }
inline Value Reciprocal(Value x) { return x.Scalar(1) / x; }
Value ArcSine(Value x);
Value ArcCosine(Value x);
Value ArcTangent(Value x);
Value HyperbolicSine(Value x);
Value HyperbolicCosine(Value x);
Value AreaSine(Value x);
Value AreaCosine(Value x);
Value AreaTangent(Value x);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_FUNCTIONS_H_
