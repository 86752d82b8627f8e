// Attention and RotaryEmbedding.

#include "ops/kit/attention.h"

#include "dialects/onnx/ops/families.h"

namespace misfold::onnx_ops {
namespace {

// An operand of three dimensions has its heads side by side.
Value WithHeads(Value x, int64_t heads) {
  return x.rank() == 4 ? x : SplitHeads(x, heads);
}

// What is added to the scores: the mask, and minus infinity for keys that a
// query may not see.
Value AttentionBias(const Site& site, Value scores) {
  const Value mask = site[3];
  const Value lengths = site[6] ? site[6].As(DType::kS32).Along(0, 4) : site[6];
  const Value key = scores.Iota(scores.size(3));
  Value bias = scores.Scalar(0);
  if (mask) {
    const int last = mask.rank() - 1;
    MISFOLD_ENSURE(scores, last >= 0 && mask.size(last) <= key.count(),
                   "its mask is longer than its keys");
    bias = PaddedWith(scores.Scalar(-HUGE_VAL),
                      mask.type() == DType::kPred ? Masked(bias, mask)
                                                  : mask.As(scores.type()),
                      last, 0, key.count() - mask.size(last));
  }
  // The place of the first query among the keys.
  const Value offset =
      lengths ? lengths + -static_cast<double>(scores.size(2))
              : key.Scalar(site[4] ? static_cast<double>(site[4].size(2)) : 0);
  const auto left = static_cast<double>(site.Int("left_window_size"));
  const auto right = static_cast<double>(site.Int("right_window_size"));
  if (site.Int("is_causal") != 0)
    bias = Masked(bias, CausalMask(scores, offset));
  if (right >= 0) bias = Masked(bias, CausalMask(scores, offset + right));
  if (left >= 0)
    bias = Masked(bias, CausalMask(scores, offset + (-left - 1)).Core("not"));
  if (lengths) bias = Masked(bias, key < lengths);
  return bias.BroadcastTo(scores.dims());
}

// To AttentionScores, and to ONNX Runtime's own ops, a scale of 0 is the
// default. Here it is a number like any other.
Value ScoresAsStated(const Site& site, Value query, Value key) {
  const double scale = site.Real("scale");
  if (scale != 0)
    return AttentionScores(query, key, std::isnan(scale) ? 0 : scale);
  return AttentionScores(query, key, 1) * 0;
}

Lowered LowerAttention(const Site& site) {
  const Value query = WithHeads(site[0], site.Int("q_num_heads"));
  Value key = WithHeads(site[1], site.Int("kv_num_heads"));
  Value value = WithHeads(site[2], site.Int("kv_num_heads"));
  MISFOLD_REQUIRE(!site[4] == !site[5],
                  "past_key and past_value come together");
  if (site[4]) {
    key = site[4].Joined(2, {key});
    value = site[5].Joined(2, {value});
  }
  const Value scores = ScoresAsStated(site, query, key);
  const double cap = site.Real("softcap");
  const Value capped =
      cap > 0 ? TanhOf(scores / scores.Scalar(cap)) * cap : scores;
  const Value bias = AttentionBias(site, scores);
  const Value biased = capped + bias;
  // A query that sees no key gives zeros.
  const Value weights = (bias.Reduced("maximum", {3}) == bias.Scalar(-HUGE_VAL))
                            .Choose(bias.Scalar(0), SoftmaxOf(biased, {3}));
  const Value y = WeightedValues(weights.As(value.type()), value);
  const std::array steps = {scores, capped, biased, weights};
  const int64_t shown = site.Int("qk_matmul_output_mode");
  MISFOLD_REQUIRE(shown >= 0 && shown < std::ssize(steps),
                  "there is no qk_matmul_output_mode ", shown);
  return site.Results(
      {(site[0].rank() == 3 ? JoinHeads(y) : y).As(query.type()), key, value,
       steps[shown]});
}

// With `positions`, the tables have a row for each position.
Lowered RotatedAsStated(const Site& site, Value cosines, Value sines,
                        Value positions, int64_t heads) {
  const Value x = WithHeads(site[0], heads);
  if (positions) {
    const Value rows =
        CheckedIndices(positions, cosines.size(0), /*from_end=*/false);
    cosines = cosines.Taken(0, rows);
    sines = sines.Taken(0, rows);
  }
  const int64_t width = site.Int("rotary_embedding_dim") != 0
                            ? site.Int("rotary_embedding_dim")
                            : x.size(3);
  const Value y =
      Rotated(x, cosines.Sliced(2, 0, width / 2), sines.Sliced(2, 0, width / 2),
              site.Int("interleaved") != 0);
  return site[0].rank() == 3 ? JoinHeads(y) : y;
}

// ONNX Runtime's form. One position alone is that of the first token.
Lowered LowerRuntimeRotary(const Site& site) {
  const Value x = site[0];
  const Value positions = site[1].rank() < 2
                              ? x.Iota(x.size(x.rank() - 2))
                                        .As(DType::kS64)
                                        .Reshaped({1, x.size(x.rank() - 2)}) +
                                    site[1].Reshaped({})
                              : site[1];
  const int64_t heads =
      site.Int("num_heads") != 0
          ? site.Int("num_heads")
          : x.size(2) / std::max<int64_t>(2 * site[2].size(1), 1);
  return RotatedAsStated(site, site[2], site[3], positions, heads);
}

}  // namespace

std::vector<Schema> AttentionOps() {
  return {
      {.name = "Attention",
       .operands = {3, 7},
       .attributes = {Flag("is_causal"), Label("q_num_heads"),
                      Label("kv_num_heads"), Real("scale", std::nan("")),
                      Real("softcap", 0), Label("qk_matmul_output_mode"),
                      Label("softmax_precision"),
                      Since(25, Label("left_window_size", -1)),
                      Since(25, Label("right_window_size", -1)), Omissions(),
                      OutputCount()},
       .since = 23,
       .lower = LowerAttention},
      {.name = "RotaryEmbedding",
       .operands = {3, 4},
       .attributes = {Flag("interleaved"), Label("num_heads"),
                      Label("rotary_embedding_dim")},
       .since = 23,
       .lower =
           [](const Site& s) {
             return RotatedAsStated(s, s[1], s[2], s[3], s.Int("num_heads"));
           },
       .may_stop = true},
      {.name = "com.microsoft.RotaryEmbedding",
       .operands = {4},
       .attributes = {Flag("interleaved"), Label("num_heads"),
                      Label("rotary_embedding_dim"),
                      FixedFlag("is_packed_batching", "0")},
       .ignored = {"scale"},
       .lower = LowerRuntimeRotary,
       .may_stop = true},
  };
}

}  // namespace misfold::onnx_ops
