#include "value/index.h"

namespace misfold {

Ints Strides(const Ints& dims) {
  Ints strides(dims.size(), 1);
  for (int d = static_cast<int>(dims.size()) - 1; d > 0; --d)
    strides[d - 1] = strides[d] * dims[d];
  return strides;
}

Ints Unravel(int64_t offset, const Ints& dims) {
  Ints index(dims.size());
  for (int d = static_cast<int>(dims.size()) - 1; d >= 0; --d) {
    index[d] = offset % dims[d];
    offset /= dims[d];
  }
  return index;
}

Ints Sequence(int64_t count) {
  Ints sequence(count);
  absl::c_iota(sequence, 0);
  return sequence;
}

Ints Take(const Ints& values, const Ints& positions) {
  Ints taken;
  for (int64_t position : positions) taken.push_back(values[position]);
  return taken;
}

Ints Concat(Ints first, const Ints& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Ints OtherAxes(int rank, const Ints& axes) {
  Ints others;
  for (int d = 0; d < rank; ++d) {
    if (!Has(axes, d)) others.push_back(d);
  }
  return others;
}

bool AreDistinctAxes(const Ints& axes, int rank) {
  return std::ssize(OtherAxes(rank, axes)) + std::ssize(axes) == rank;
}

int64_t Dot(const Ints& index, const Ints& strides) {
  int64_t offset = 0;
  for (size_t d = 0; d < index.size(); ++d) offset += index[d] * strides[d];
  return offset;
}

Tensor ReadStrided(const Tensor& source, const Ints& dims, int64_t base,
                   const Ints& strides) {
  Tensor result(Shape(source.type(), dims));
  ForEachOffset(dims, base, strides,
                [&](int64_t i, int64_t offset) { result[i] = source[offset]; });
  return result;
}

void WriteStrided(const Tensor& source, int64_t base, const Ints& strides,
                  Tensor& target) {
  ForEachOffset(source.dims(), base, strides,
                [&](int64_t i, int64_t offset) { target[offset] = source[i]; });
}

Tensor Transposed(const Tensor& source, const Ints& order) {
  if (absl::c_is_sorted(order)) return source;
  return ReadStrided(source, Take(source.dims(), order), 0,
                     Take(Strides(source.dims()), order));
}

Ints InversePermutation(const Ints& order) {
  Ints inverse(order.size());
  for (int d = 0; d < std::ssize(order); ++d) inverse[order[d]] = d;
  return inverse;
}

}  // namespace misfold
