// The sums of products behind dot and convolution.

#ifndef MISFOLD_VALUE_CONTRACTION_H_
#define MISFOLD_VALUE_CONTRACTION_H_

#include "value/matrix_product.h"
#include "value/planes.h"

namespace misfold {

// The matrix whose rows lie in `tensor` from offset `start` on.
struct MatrixIn {
  const Tensor& tensor;
  int64_t start;
};

// Allocates the result of a contraction of these operands. It is packed,
// without enclosures, if `numerics` needs none and a double can hold every sum.
Tensor ForContraction(Numerics numerics, const Shape& shape, int64_t depth,
                      const Tensor& lhs, const Tensor& rhs);

// result[start + i * columns + j] = sum over k of lhs[i * depth + k] * rhs[j *
// depth + k], enclosing every order of summation. `result` is from
// ForContraction. Only a packed one allows `is_depth_first`.
void Contract(Numerics numerics, ContractionSize size, MatrixIn lhs,
              MatrixIn rhs, Tensor& result, int64_t start);

}  // namespace misfold

#endif  // MISFOLD_VALUE_CONTRACTION_H_
