// Products of matrices of bare numbers, by Eigen.

#ifndef MISFOLD_VALUE_MATRIX_PRODUCT_H_
#define MISFOLD_VALUE_MATRIX_PRODUCT_H_

#include <cstdint>

namespace misfold {

struct ContractionSize {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  // Whether the second factor is read as rhs[k * columns + j].
  bool is_depth_first = false;
};

// result[i * columns + j] = sum over k of lhs[i * depth + k] * rhs[j * depth +
// k].
void MultiplyMatrices(ContractionSize size, const double* lhs,
                      const double* rhs, double* result);
void MultiplyMatrices(ContractionSize size, const float* lhs, const float* rhs,
                      float* result);

}  // namespace misfold

#endif  // MISFOLD_VALUE_MATRIX_PRODUCT_H_
