// Eigen's product, included once for each instruction set.

#include <Eigen/Core>

namespace {

template <typename T>
void MultiplyWithEigen(misfold::ContractionSize size, const T* lhs,
                       const T* rhs, T* result) {
  using Matrix =
      Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Map<const Matrix> rows(lhs, size.rows, size.depth);
  Eigen::Map<Matrix> sums(result, size.rows, size.columns);
  if (size.is_depth_first) {
    sums.noalias() = rows * Matrix::Map(rhs, size.depth, size.columns);
  } else {
    sums.noalias() =
        rows * Matrix::Map(rhs, size.columns, size.depth).transpose();
  }
}

}  // namespace
