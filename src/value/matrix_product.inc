// Eigen's product, included once for each instruction set.

#include <Eigen/Core>

namespace {

template <typename T>
void MultiplyWithEigen(misfold::ContractionSize size, const T* lhs,
                       const T* rhs, T* result) {
  using Matrix =
      Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const Eigen::Map<const Matrix> rows(lhs, size.rows, size.depth);
  const Eigen::Map<const Matrix> columns(rhs, size.columns, size.depth);
  Eigen::Map<Matrix>(result, size.rows, size.columns).noalias() =
      rows * columns.transpose();
}

}  // namespace
