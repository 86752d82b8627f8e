// Scalar operations that round: conversions and step functions.

#ifndef MISFOLD_VALUE_ROUNDING_H_
#define MISFOLD_VALUE_ROUNDING_H_

#include "value/element.h"

namespace misfold {

Element Convert(DType from, DType to, const Element& x);
Element ReducePrecision(DType type, int exponent_bits, int mantissa_bits,
                        const Element& x);

Element Floor(DType type, const Element& x);
Element Ceil(DType type, const Element& x);
Element RoundHalfAway(DType type, const Element& x);
Element RoundHalfEven(DType type, const Element& x);
Element Sign(DType type, const Element& x);
Element IsFinite(DType type, const Element& x);

}  // namespace misfold

#endif  // MISFOLD_VALUE_ROUNDING_H_
