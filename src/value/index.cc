#include "value/index.h"

#include <cstring>

namespace misfold {
namespace {

struct Run {
  int64_t count;
  int64_t from;
  int64_t from_step;
  int64_t to;
  int64_t to_step;
};

template <size_t kWidth>
void CopyWords(const char* source, char* target, Run run) {
  source += run.from * int64_t{kWidth};
  target += run.to * int64_t{kWidth};
  if (run.from_step == 1 && run.to_step == 1) {
    std::memcpy(target, source, run.count * kWidth);
    return;
  }
  for (int64_t i = 0; i < run.count; ++i)
    std::memcpy(target + i * run.to_step * int64_t{kWidth},
                source + i * run.from_step * int64_t{kWidth}, kWidth);
}

void CopyElements(const Tensor& source, Tensor& target, Run run) {
  if (!source.is_packed() && !target.is_packed()) {
    const Element* from = source.elements().data() + run.from;
    Element* to = target.mutable_elements().data() + run.to;
    for (int64_t i = 0; i < run.count; ++i)
      to[i * run.to_step] = from[i * run.from_step];
    return;
  }
  if (!source.is_packed() || !target.is_packed() ||
      source.packed()->type() != target.packed()->type()) {
    for (int64_t i = 0; i < run.count; ++i)
      target.Set(run.to + i * run.to_step,
                 source.At(run.from + i * run.from_step));
    return;
  }
  const char* from = source.packed()->data();
  char* to = target.packed()->data();
  switch (ByteWidth(source.packed()->type())) {
    case 1:
      return CopyWords<1>(from, to, run);
    case 2:
      return CopyWords<2>(from, to, run);
    case 4:
      return CopyWords<4>(from, to, run);
    default:
      return CopyWords<8>(from, to, run);
  }
}

// Copies along the axes from `axis` on.
void CopyFromAxis(size_t axis, const Ints& dims, const Tensor& source,
                  Walk from, Tensor& target, Walk to) {
  if (axis + 1 == dims.size())
    return CopyElements(
        source, target,
        {dims[axis], from.base, from.strides[axis], to.base, to.strides[axis]});
  // A transposition goes strip by strip, so that what it reads stays in cache.
  constexpr int64_t kStrip = 64;
  if (axis + 2 == dims.size() && from.strides[axis] == 1 &&
      from.strides.back() > 1) {
    for (int64_t j = 0; j < dims.back(); j += kStrip) {
      for (int64_t i = 0; i < dims[axis]; ++i)
        CopyElements(
            source, target,
            {std::min(kStrip, dims.back() - j),
             from.base + i + j * from.strides.back(), from.strides.back(),
             to.base + i * to.strides[axis] + j * to.strides.back(),
             to.strides.back()});
    }
    return;
  }
  for (int64_t i = 0; i < dims[axis]; ++i)
    CopyFromAxis(axis + 1, dims, source,
                 {from.base + i * from.strides[axis], from.strides}, target,
                 {to.base + i * to.strides[axis], to.strides});
}

}  // namespace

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

void CopyStrided(const Ints& dims, const Tensor& source, Walk from,
                 Tensor& target, Walk to) {
  if (Has(dims, 0)) return;
  // Axes that both walks cross in one stride are merged, for longer runs.
  Ints sizes = {1};
  Ints from_strides = {0};
  Ints to_strides = {0};
  for (size_t d = 0; d < dims.size(); ++d) {
    if (dims[d] == 1) continue;
    if (sizes.back() == 1 ||
        (from_strides.back() == dims[d] * from.strides[d] &&
         to_strides.back() == dims[d] * to.strides[d])) {
      sizes.back() *= dims[d];
      from_strides.back() = from.strides[d];
      to_strides.back() = to.strides[d];
    } else {
      sizes.push_back(dims[d]);
      from_strides.push_back(from.strides[d]);
      to_strides.push_back(to.strides[d]);
    }
  }
  CopyFromAxis(0, sizes, source, {from.base, from_strides}, target,
               {to.base, to_strides});
}

void CopyRun(int64_t count, const Tensor& source, int64_t from, int64_t stride,
             Tensor& target, int64_t to) {
  CopyElements(source, target, {count, from, stride, to, 1});
}

Tensor ReadStrided(const Tensor& source, const Ints& dims, int64_t base,
                   const Ints& strides) {
  Tensor result = Tensor::ForCopiesOf(Shape(source.type(), dims), {&source});
  CopyStrided(dims, source, {base, strides}, result, {0, Strides(dims)});
  return result;
}

void WriteStrided(const Tensor& source, int64_t base, const Ints& strides,
                  Tensor& target) {
  if (target.is_packed() && !source.is_packed()) target = target.Clone();
  CopyStrided(source.dims(), source, {0, Strides(source.dims())}, target,
              {base, strides});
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
