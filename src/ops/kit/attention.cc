#include "ops/kit/attention.h"

#include <limits>

#include "ops/kit/products.h"

namespace misfold::kit {
namespace {

Lowered ForEachQueryHead(Value x, int64_t heads) {
  const int64_t own = x.size(1);
  MISFOLD_REQUIRE(x.rank() == 4 && own > 0 && heads % own == 0,
                  x.shape().ToString(), " does not serve ", heads, " heads");
  if (own == heads) return x;
  return x.Reshaped({x.size(0), own, 1, x.size(2), x.size(3)})
      .BroadcastTo({x.size(0), own, heads / own, x.size(2), x.size(3)})
      .Reshaped({x.size(0), heads, x.size(2), x.size(3)});
}

}  // namespace

Lowered SplitHeads(Value x, int64_t heads) {
  MISFOLD_REQUIRE(x.rank() == 3 && heads > 0 && x.size(2) % heads == 0,
                  x.shape().ToString(), " does not split into ", heads,
                  " heads");
  return x.Reshaped({x.size(0), x.size(1), heads, x.size(2) / heads})
      .Transposed({0, 2, 1, 3});
}

Value JoinHeads(Value x) {
  return x.Transposed({0, 2, 1, 3})
      .Reshaped({x.size(0), x.size(2), x.size(1) * x.size(3)});
}

Lowered AttentionScores(Value query, Value key, double scale) {
  MISFOLD_ASSIGN_OR_RETURN(const Value keys,
                           ForEachQueryHead(key, query.size(1)));
  MISFOLD_ASSIGN_OR_RETURN(const Value products,
                           MatMulOf(query, keys.Transposed({0, 1, 3, 2})));
  return products * scale;
}

Value CausalMask(Value scores, Value offset) {
  return scores.Iota(scores.size(3))
      .Is(Direction::kLe, scores.Iota(scores.size(2)).Along(0, 2) + offset);
}

Value Masked(Value scores, Value visible) {
  return visible.Choose(
      scores, scores.Scalar(-std::numeric_limits<double>::infinity()));
}

Lowered WeightedValues(Value weights, Value value) {
  MISFOLD_ASSIGN_OR_RETURN(const Value values,
                           ForEachQueryHead(value, weights.size(1)));
  return MatMulOf(weights, values);
}

}  // namespace misfold::kit
