// Scalar logic, shifts and bit patterns.

#ifndef MISFOLD_VALUE_BITWISE_H_
#define MISFOLD_VALUE_BITWISE_H_

#include "value/element.h"

namespace misfold {

Element And(DType type, const Element& a, const Element& b);
Element Or(DType type, const Element& a, const Element& b);
Element Xor(DType type, const Element& a, const Element& b);
Element Not(DType type, const Element& x);
// The amount is read as unsigned; one of the width or more shifts all bits out.
Element ShiftLeft(DType type, const Element& x, const Element& amount);
Element ShiftRightLogical(DType type, const Element& x, const Element& amount);
Element ShiftRightArithmetic(DType type, const Element& x,
                             const Element& amount);
Element PopulationCount(DType type, const Element& x);
Element CountLeadingZeros(DType type, const Element& x);

// The value's encoding in memory, in the low bits.
uint64_t ToBitPattern(DType type, const Element& x);
Element FromBitPattern(DType type, uint64_t pattern);

}  // namespace misfold

#endif  // MISFOLD_VALUE_BITWISE_H_
