// On x86-64 this file alone is compiled for AVX2, which makes a model's
// products four times as fast. Eigen gets another namespace here, so that the
// linker cannot give its AVX2 code to other files.

#include "value/matrix_product.h"
#define Eigen MisfoldEigenAvx2  // NOLINT(readability-identifier-naming)
#include "value/matrix_product.inc"

namespace misfold {

void MultiplyWithAvx2(ContractionSize size, const double* lhs,
                      const double* rhs, double* result) {
  MultiplyWithEigen(size, lhs, rhs, result);
}

void MultiplyWithAvx2(ContractionSize size, const float* lhs, const float* rhs,
                      float* result) {
  MultiplyWithEigen(size, lhs, rhs, result);
}

}  // namespace misfold
