// The sums of products behind dot and convolution, on Eigen's contractions.

#ifndef MISFOLD_VALUE_CONTRACTION_H_
#define MISFOLD_VALUE_CONTRACTION_H_

#include "value/element.h"

namespace misfold {

struct ContractionSize {
  int64_t rows;
  int64_t columns;
  int64_t depth;
};

// result[i * columns + j] = sum over k of lhs[i * depth + k] * rhs[j * depth +
// k], enclosing every order of summation.
void Contract(DType type, ContractionSize size, const Element* lhs,
              const Element* rhs, Element* result);

}  // namespace misfold

#endif  // MISFOLD_VALUE_CONTRACTION_H_
