// Scalar roots, powers and transcendental functions. None gives an exact float.

#ifndef MISFOLD_VALUE_TRANSCENDENTAL_H_
#define MISFOLD_VALUE_TRANSCENDENTAL_H_

#include "value/element.h"

namespace misfold {

Element Sqrt(DType type, const Element& x);
Element Rsqrt(DType type, const Element& x);
Element Cbrt(DType type, const Element& x);
Element Exp(DType type, const Element& x);
Element Expm1(DType type, const Element& x);
Element Log(DType type, const Element& x);
Element Log1p(DType type, const Element& x);
Element Logistic(DType type, const Element& x);
Element Tanh(DType type, const Element& x);
Element Erf(DType type, const Element& x);
Element Sine(DType type, const Element& x);
Element Cosine(DType type, const Element& x);
Element Tan(DType type, const Element& x);
Element Atan2(DType type, const Element& first, const Element& second);
Element Power(DType type, const Element& first, const Element& second);

}  // namespace misfold

#endif  // MISFOLD_VALUE_TRANSCENDENTAL_H_
