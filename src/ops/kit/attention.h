// The steps of scaled dot-product attention.

#ifndef MISFOLD_OPS_KIT_ATTENTION_H_
#define MISFOLD_OPS_KIT_ATTENTION_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// From [batch, length, heads * size] to [batch, heads, length, size], and back.
Value SplitHeads(Value x, int64_t heads);
Value JoinHeads(Value x);

// The scaled products of each query with each key: [batch, heads, queries,
// keys]. In grouped attention, several heads of `query` share one of `key`.
// A `scale` of 0 stands for 1 / sqrt(size).
Value AttentionScores(Value query, Value key, double scale);
// Whether query i may see key j, which is where j <= i + offset. `offset` is
// s32, and broadcasts.
Value CausalMask(Value scores, Value offset);
// Minus infinity wherever `visible` is false.
Value Masked(Value scores, Value visible);
// The sums of `value` by the weights [batch, heads, queries, keys].
Value WeightedValues(Value weights, Value value);

// Turns pairs of the first entries of each head, for `x` [batch, heads, length,
// size]. `cosines` and `sines` are [batch, length, pairs]. A pair is two
// neighbours if it is interleaved, and else one entry from each half.
Value Rotated(Value x, Value cosines, Value sines, bool is_interleaved);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_ATTENTION_H_
