#include "ops/kit/axes.h"

#include "ops/common.h"

namespace misfold::kit {
namespace {

// Which of `size` elements a position outside them shows.
int64_t PaddedFrom(Border border, int64_t position, int64_t size) {
  if (border == Border::kEdge || size == 1)
    return std::clamp<int64_t>(position, 0, size - 1);
  const int64_t period = border == Border::kWrap ? size : 2 * (size - 1);
  const int64_t phase = (position % period + period) % period;
  return phase < size ? phase : period - phase;
}

}  // namespace

Ints AxesFrom(Value x, int64_t first) {
  return OtherAxes(x.rank(), Sequence(first));
}

Lowered ReshapedWithOpenSize(Value x, Ints dims) {
  if (auto* const open = absl::c_find(dims, -1); open != dims.end()) {
    *open = 1;
    MISFOLD_REQUIRE(absl::c_all_of(dims, [](int64_t size) { return size > 0; }),
                    "the size -1 cannot be worked out");
    *open = x.count() / Product(dims);
  }
  return x.Reshaped(dims);
}

Value WithNewAxes(Value x, const Ints& axes) {
  const int rank = x.rank() + static_cast<int>(axes.size());
  if (const absl::Status valid = RequireAxes("axes", axes, rank); !valid.ok())
    return x.Failed(valid);
  Ints dims;
  for (int d = 0, next = 0; d < rank; ++d)
    dims.push_back(Has(axes, d) ? 1 : x.size(next++));
  return x.Reshaped(dims);
}

Value WithoutAxes(Value x, const Ints& axes) {
  return x.Reshaped(Take(x.dims(), OtherAxes(x.rank(), axes)));
}

Value WithAxisMoved(Value x, int64_t from, int64_t to) {
  Ints order = OtherAxes(x.rank(), {from});
  order.insert(order.begin() + std::clamp<int64_t>(to, 0, std::ssize(order)),
               from);
  return x.Transposed(order);
}

Lowered Tiled(Value x, const Ints& repeats) {
  MISFOLD_RETURN_IF_ERROR(RequireEntries("repeats", repeats, x.rank()));
  Value result = x;
  for (int d = 0; d < std::ssize(repeats) && result; ++d) {
    if (repeats[d] == 1) continue;
    Ints dims = result.dims();
    Ints spread = dims;
    spread.insert(spread.begin() + d, 1);
    result = result.Reshaped(spread);
    spread[d] = repeats[d];
    dims[d] *= repeats[d];
    result = result.BroadcastTo(spread).Reshaped(dims);
  }
  return result;
}

Value SlicedAsInPython(Value x, int64_t axis, int64_t start, int64_t end,
                       int64_t step) {
  const int64_t size = x.size(axis);
  if (size == 0) return x;
  start += start < 0 ? size : 0;
  end += end < 0 ? size : 0;
  if (step > 0) {
    start = std::clamp<int64_t>(start, 0, size);
    return x.Sliced(axis, start, std::clamp(end, start, size), step);
  }
  const int64_t first = size - 1 - std::clamp<int64_t>(start, 0, size - 1);
  return x.Core("reverse", {}, {.attributes = {{axis}}})
      .Sliced(axis, first, std::clamp(size - 1 - end, first, size), -step);
}

void FitBox(const Ints& dims, Ints& start, Ints& size) {
  if (start.size() != dims.size() || size.size() != dims.size()) return;
  for (size_t d = 0; d < dims.size(); ++d) {
    start[d] = std::min(start[d], std::max<int64_t>(dims[d] - 1, 0));
    size[d] = std::min(size[d], dims[d] - start[d]);
  }
}

Value PaddedWith(Value filler, Value x, int64_t axis, int64_t low,
                 int64_t high) {
  if (axis >= x.rank()) return x.Absent();
  Attributes padding(3, Ints(x.rank(), 0));
  padding[0][axis] = low;
  padding[1][axis] = high;
  return x.Core("pad", {filler}, {.attributes = std::move(padding)});
}

Lowered PaddedByCopying(Value x, Border border, int64_t axis, int64_t low,
                        int64_t high) {
  const Value cropped = x.Sliced(axis, std::max<int64_t>(-low, 0),
                                 x.size(axis) + std::min<int64_t>(high, 0));
  if (low <= 0 && high <= 0) return cropped;
  const int64_t size = cropped.size(axis);
  MISFOLD_REQUIRE(size > 0, "an empty dimension has nothing to pad with");
  const Shape positions(DType::kS64, {x.size(axis) + low + high});
  MISFOLD_RETURN_IF_ERROR(CheckShape(positions));
  return cropped.Taken(axis, x.Literal(Tabulate(positions, [&](int64_t i) {
    return Element::Integer(
        PaddedFrom(border, i - std::max<int64_t>(low, 0), size));
  })));
}

}  // namespace misfold::kit
