#include "ops/kit/attention.h"

#include <limits>

#include "ops/kit/products.h"

namespace misfold::kit {
namespace {

Value ForEachQueryHead(Value x, int64_t heads) {
  const int64_t own = x.size(1);
  MISFOLD_ENSURE(x, x.rank() == 4 && own > 0 && heads % own == 0,
                 x.shape().ToString(), " does not serve ", heads, " heads");
  if (own == heads) return x;
  return x.Reshaped({x.size(0), own, 1, x.size(2), x.size(3)})
      .BroadcastTo({x.size(0), own, heads / own, x.size(2), x.size(3)})
      .Reshaped({x.size(0), heads, x.size(2), x.size(3)});
}

}  // namespace

Value SplitHeads(Value x, int64_t heads) {
  MISFOLD_ENSURE(x, x.rank() == 3 && heads > 0 && x.size(2) % heads == 0,
                 x.shape().ToString(), " does not split into ", heads,
                 " heads");
  return x.Reshaped({x.size(0), x.size(1), heads, x.size(2) / heads})
      .Transposed({0, 2, 1, 3});
}

Value JoinHeads(Value x) {
  return x.Transposed({0, 2, 1, 3})
      .Reshaped({x.size(0), x.size(2), x.size(1) * x.size(3)});
}

Value AttentionScores(Value query, Value key, double scale) {
  const Value keys = ForEachQueryHead(key, query.size(1));
  const Value products = MatMulOf(query, keys.Transposed({0, 1, 3, 2}));
  return products * (scale != 0
                         ? scale
                         : 1 / std::sqrt(static_cast<double>(query.size(3))));
}

Value CausalMask(Value scores, Value offset) {
  return scores.Iota(scores.size(3)) <=
         scores.Iota(scores.size(2)).Along(0, 2) + offset;
}

Value Masked(Value scores, Value visible) {
  return visible.Choose(
      scores, scores.Scalar(-std::numeric_limits<double>::infinity()));
}

Value WeightedValues(Value weights, Value value) {
  return MatMulOf(weights, ForEachQueryHead(value, weights.size(1)));
}

Value Rotated(Value x, Value cosines, Value sines, bool is_interleaved) {
  const int64_t pairs = cosines.size(2);
  MISFOLD_ENSURE(x,
                 x.rank() == 4 && cosines.rank() == 3 &&
                     sines.shape() == cosines.shape() && 2 * pairs <= x.size(3),
                 "cosines ", cosines.shape().ToString(), " and sines ",
                 sines.shape().ToString(), " do not suit ",
                 x.shape().ToString());
  const Ints half = {x.size(0), x.size(1), x.size(2), pairs};
  const auto for_each_head = [&](Value table) {
    return table.Reshaped({table.size(0), 1, table.size(1), pairs})
        .BroadcastTo(half);
  };
  const Value cosine = for_each_head(cosines);
  const Value sine = for_each_head(sines);
  const Value first =
      is_interleaved ? x.Sliced(3, 0, 2 * pairs, 2) : x.Sliced(3, 0, pairs);
  const Value second = is_interleaved ? x.Sliced(3, 1, 2 * pairs, 2)
                                      : x.Sliced(3, pairs, 2 * pairs);
  const Ints stackable = Concat(half, is_interleaved ? Ints{1} : Ints());
  const Value turned =
      (cosine * first - sine * second)
          .Reshaped(stackable)
          .Joined(std::ssize(stackable) - 1,
                  {(sine * first + cosine * second).Reshaped(stackable)});
  return turned.Reshaped({half[0], half[1], half[2], 2 * pairs})
      .Joined(3, {x.Sliced(3, 2 * pairs, x.size(3))});
}

}  // namespace misfold::kit
