#include "value/matrix_product.h"

#include "value/matrix_product.inc"

namespace misfold {

void MultiplyWithAvx2(ContractionSize size, const double* lhs,
                      const double* rhs, double* result);
void MultiplyWithAvx2(ContractionSize size, const float* lhs, const float* rhs,
                      float* result);

namespace {

bool HasAvx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") != 0 &&
         __builtin_cpu_supports("fma") != 0;
#else
  return false;
#endif
}

template <typename T>
void MultiplyAnySize(ContractionSize size, const T* lhs, const T* rhs,
                     T* result) {
  // A plain loop is quicker for these, and rounds alike on every machine.
  constexpr int64_t kFewProducts = 4096;
  if (size.rows * size.columns * size.depth > kFewProducts)
    return HasAvx2() ? MultiplyWithAvx2(size, lhs, rhs, result)
                     : MultiplyWithEigen(size, lhs, rhs, result);
  for (int64_t i = 0; i < size.rows; ++i) {
    for (int64_t j = 0; j < size.columns; ++j) {
      T sum = 0;
      for (int64_t k = 0; k < size.depth; ++k)
        sum += lhs[i * size.depth + k] *
               rhs[size.is_depth_first ? k * size.columns + j
                                       : j * size.depth + k];
      *result++ = sum;
    }
  }
}

}  // namespace

void MultiplyMatrices(ContractionSize size, const double* lhs,
                      const double* rhs, double* result) {
  MultiplyAnySize(size, lhs, rhs, result);
}

void MultiplyMatrices(ContractionSize size, const float* lhs, const float* rhs,
                      float* result) {
  MultiplyAnySize(size, lhs, rhs, result);
}

}  // namespace misfold
