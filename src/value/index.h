// Index arithmetic on row-major arrays.

#ifndef MISFOLD_VALUE_INDEX_H_
#define MISFOLD_VALUE_INDEX_H_

#include "absl/algorithm/container.h"
#include "value/tensor.h"

namespace misfold {

Ints Strides(const Ints& dims);
Ints Unravel(int64_t offset, const Ints& dims);
// 0, 1, ..., count - 1.
Ints Sequence(int64_t count);
// values[positions[0]], values[positions[1]], ...
Ints Take(const Ints& values, const Ints& positions);
Ints Concat(Ints first, const Ints& second);
// The axes below `rank` that are not listed, in order.
Ints OtherAxes(int rank, const Ints& axes);
// Whether `axes` are different numbers in [0, rank).
bool AreDistinctAxes(const Ints& axes, int rank);

inline bool Has(const Ints& values, int64_t value) {
  return absl::c_linear_search(values, value);
}

// Steps `index` to the next position in `dims`; false after the last.
inline bool Advance(Ints& index, const Ints& dims) {
  for (int d = static_cast<int>(dims.size()) - 1; d >= 0; --d) {
    if (++index[d] < dims[d]) return true;
    index[d] = 0;
  }
  return false;
}

// Calls visit(i, base + index . strides) for the i-th index in `dims`.
template <typename Visitor>
void ForEachOffset(const Ints& dims, int64_t base, const Ints& strides,
                   Visitor visit) {
  const int64_t count = Product(dims);
  Ints index(dims.size(), 0);
  for (int64_t i = 0; i < count; ++i) {
    visit(i, base);
    for (int d = static_cast<int>(dims.size()) - 1; d >= 0; --d) {
      base += strides[d];
      if (++index[d] < dims[d]) break;
      base -= strides[d] * dims[d];
      index[d] = 0;
    }
  }
}

int64_t Dot(const Ints& index, const Ints& strides);

// A strided view of an array. The offset of `index` is base + Dot(index,
// strides).
struct Walk {
  int64_t base;
  const Ints& strides;
};

// For each index in `dims`, copies the element of `source` at `from` to
// `target` at `to`. See Tensor::ForCopiesOf for the form that `target` needs.
void CopyStrided(const Ints& dims, const Tensor& source, Walk from,
                 Tensor& target, Walk to);
// Copies `count` elements from every `stride`-th offset to adjacent ones.
void CopyRun(int64_t count, const Tensor& source, int64_t from, int64_t stride,
             Tensor& target, int64_t to);

// The array of `dims` whose element at `index` is source[base + index .
// strides].
Tensor ReadStrided(const Tensor& source, const Ints& dims, int64_t base,
                   const Ints& strides);
// Writes source's element at `index` to target[base + index . strides].
void WriteStrided(const Tensor& source, int64_t base, const Ints& strides,
                  Tensor& target);
// Axis d of the result is axis order[d] of `source`.
Tensor Transposed(const Tensor& source, const Ints& order);
Ints InversePermutation(const Ints& order);

}  // namespace misfold

#endif  // MISFOLD_VALUE_INDEX_H_
