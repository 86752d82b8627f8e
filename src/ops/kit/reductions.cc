#include "ops/kit/reductions.h"

#include "ops/kit/axes.h"
#include "ops/kit/normalization.h"
#include "ops/scalar_body.h"

namespace misfold::kit {
namespace {

Direction Beats(Extreme extreme) {
  return extreme == Extreme::kLargest ? Direction::kGt : Direction::kLt;
}

Value IndicesAlong(Value x, int64_t axis) {
  return x.Iota(x.size(axis)).Along(axis, x.rank()).BroadcastTo(x.dims());
}

}  // namespace

Value EuclideanNorm(Value x, const Ints& axes) {
  const auto plain = [&](Value y) {
    return (y * y).Reduced("add", axes).Core("sqrt");
  };
  if (!IsFloat(x.type()))
    return plain(x.As(DType::kF64))
        .As(x.type())
        .SpecialWith((x * x).Reduced("add", axes));
  if (x.type() != DType::kF64) return plain(x);
  // No wider type holds these squares, so the values are scaled first.
  const Value largest = Magnitude(x).Reduced("maximum", axes);
  const Value scale =
      Min(Max(largest, x.Scalar(0x1p-1000)), x.Scalar(0x1p1000));
  return (plain(x / scale) * scale).OrUnlessOverflowed(plain(x));
}

Value LogSumExp(Value x, const Ints& axes) {
  const Value largest = x.Reduced("maximum", axes);
  const Value shift = largest.Core("is-finite").Choose(largest, x.Scalar(0));
  return LogOfSummedPowers(x - shift, axes) + shift;
}

// Neighbours meet in rounds. An element is then never compared with itself,
// which its enclosure could not decide.
Value IndexOfExtreme(Value x, int64_t axis, Extreme extreme, bool last_wins) {
  MISFOLD_ENSURE(x, x.size(axis) > 0, "axis ", axis, " is empty");
  Value index = IndicesAlong(x, axis);
  for (int64_t size = x.size(axis); size > 1; size = (size + 1) / 2) {
    const auto side = [&](Value all, bool is_favoured) {
      return all.Sliced(axis, is_favoured == last_wins ? 1 : 0, size - size % 2,
                        2);
    };
    const auto with_odd_one = [&](Value winners, Value all) {
      return size % 2 == 0
                 ? winners
                 : winners.Joined(axis, {all.Sliced(axis, size - 1, size)});
    };
    const Value favoured = side(x, true);
    const Value rival = side(x, false);
    index = with_odd_one(rival.Is(Beats(extreme), favoured)
                             .Choose(side(index, false), side(index, true)),
                         index);
    x = with_odd_one(
        (extreme == Extreme::kLargest ? Max : Min)(favoured, rival), x);
  }
  // Kernels differ in where they put a NaN.
  return index.As(DType::kS64).SpecialWith(x);
}

Ranking Ranked(Value x, int64_t axis, Extreme first) {
  const Body order =
      OrderingBody(x.ops(), {x.type(), DType::kS32}, Beats(first));
  const Value sorted = x.Core("sort", {IndicesAlong(x, axis)},
                              {.attributes = {{axis}, {1}}, .bodies = {order}});
  return {sorted.Part(0), sorted.Part(1).As(DType::kS64)};
}

Value Cumulated(Value x, absl::string_view op, int64_t axis, bool is_exclusive,
                bool is_reversed) {
  const auto shifted = [&](int64_t distance) {
    const int64_t low = is_reversed ? -distance : distance;
    return PaddedWith(x.Scalar(op == "add" ? 0 : 1), x, axis, low, -low);
  };
  if (is_exclusive && x.size(axis) > 0) x = shifted(1);
  // Each step doubles the number of terms that an element holds.
  for (int64_t distance = 1; distance < x.size(axis); distance *= 2)
    x = x.Apply(op, shifted(distance));
  return x;
}

}  // namespace misfold::kit
