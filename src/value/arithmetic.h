// Scalar arithmetic with HLO's semantics. On predicates, a sum is `or` and a
// product is `and`.

#ifndef MISFOLD_VALUE_ARITHMETIC_H_
#define MISFOLD_VALUE_ARITHMETIC_H_

#include "value/element.h"

namespace misfold {

Element Add(DType type, const Element& a, const Element& b);
Element Subtract(DType type, const Element& a, const Element& b);
Element Multiply(DType type, const Element& a, const Element& b);
Element Divide(DType type, const Element& a, const Element& b);
Element Remainder(DType type, const Element& a, const Element& b);
Element Negate(DType type, const Element& x);
Element Abs(DType type, const Element& x);

}  // namespace misfold

#endif  // MISFOLD_VALUE_ARITHMETIC_H_
