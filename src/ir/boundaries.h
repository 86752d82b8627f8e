// Boundary values for generated constants and inputs.

#ifndef MISFOLD_IR_BOUNDARIES_H_
#define MISFOLD_IR_BOUNDARIES_H_

#include "support/random.h"
#include "value/tensor.h"

namespace misfold {

// Mostly 0, 1 and -1 and other small whole numbers; sometimes a power of two, a
// fraction, a tiny number or an edge of the type.
Element ConstantValue(DType type, Random& random);

// The ends of the type's range and their neighbours; for floats also NaN, the
// infinities, -0 and a subnormal.
Element EdgeValue(DType type, Random& random);

// The lowest and highest values: the infinities, for floats.
Element LowestValue(DType type);
Element HighestValue(DType type);

// Small whole numbers that differ as far as the type allows, shuffled, so that
// a misplaced element shows.
Tensor DistinctValues(const Shape& shape, Random& random);

}  // namespace misfold

#endif  // MISFOLD_IR_BOUNDARIES_H_
