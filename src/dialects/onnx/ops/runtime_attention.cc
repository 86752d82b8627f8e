// ONNX Runtime's attention ops, as its CPU kernels compute them.

#include "dialects/onnx/ops/families.h"
#include "ops/common.h"
#include "ops/kit/attention.h"
#include "ops/quantization.h"

namespace misfold::onnx_ops {
namespace {

// Which keys count, ready to broadcast with the scores.
Lowered KeysInUse(Value mask, Value scores) {
  const int64_t batch = scores.size(0);
  const int64_t keys = scores.size(3);
  MISFOLD_REQUIRE(mask.type() == DType::kS32, "its mask must be s32");
  // A vector has the end of each sequence, and then may have each start.
  if (mask.dims() == Ints{batch} || mask.dims() == Ints{2 * batch}) {
    const Value before_end =
        mask.Iota(keys) < mask.Sliced(0, 0, batch).Along(0, 4);
    if (mask.count() == batch) return before_end;
    return before_end &
           (mask.Iota(keys) >= mask.Sliced(0, batch, 2 * batch).Along(0, 4));
  }
  const Value is_set = mask > 0;
  if (mask.dims() == Ints{batch, keys})
    return is_set.Reshaped({batch, 1, 1, keys});
  // One entry for all keys of a sequence changes no softmax.
  if (mask.dims() == Ints{batch, 1} || mask.dims() == Ints{1, 1})
    return is_set.Scalar(1);
  MISFOLD_RETURN_IF_ERROR(
      RequireShape("its mask", mask.shape(),
                   Shape(DType::kS32, {batch, scores.size(2), keys})));
  return is_set.Reshaped({batch, 1, scores.size(2), keys});
}

// All three are split into heads. `key` and `value` include the past.
struct Projections {
  Value query;
  Value key;
  Value value;
  int64_t past_length;
};

Lowered AttendedAsStated(const Site& site, const Projections& heads, Value mask,
                         Value bias) {
  MISFOLD_REQUIRE(heads.key.size(0) == heads.query.size(0) &&
                      heads.value.size(0) == heads.query.size(0),
                  "query, key and value must have one batch size");
  Value scores = AttentionScores(heads.query, heads.key, site.Real("scale"));
  if (bias) {
    MISFOLD_REQUIRE(bias.rank() == 4 && bias.size(2) == scores.size(2) &&
                        bias.size(3) == scores.size(3),
                    "attention_bias must have four dimensions, and an entry "
                    "for each query and key");
    scores = scores + bias.BroadcastTo(scores.dims());
  }
  if (mask) {
    MISFOLD_ASSIGN_OR_RETURN(const Value in_use, KeysInUse(mask, scores));
    scores =
        scores + in_use.Choose(scores.Scalar(0),
                               scores.Scalar(site.Real("mask_filter_value")));
  }
  if (site.Int("unidirectional") != 0) {
    // The first query follows the past, however many keys there are. And the
    // kernel masks nothing for the last query.
    const Value query = scores.Iota(scores.size(2)).Along(0, 2);
    const Value is_last = query == scores.size(2) - 1;
    const Value past = query.Scalar(heads.past_length);
    scores = Masked(scores, CausalMask(scores, past) | is_last);
  }
  return JoinHeads(WeightedValues(SoftmaxOf(scores, {3}), heads.value));
}

// The operands of Attention and QAttention, as real numbers.
struct SelfAttention {
  Value input;
  Value weights;
  Value bias;
  Value mask;
  Value past;
  Value attention_bias;
};

Lowered SelfAttended(const Site& site, const SelfAttention& in) {
  MISFOLD_REQUIRE(in.input.rank() == 3 && in.weights.rank() == 2,
                  "its input must have three dimensions, and its weights two");
  const int64_t width = in.weights.size(1);
  MISFOLD_REQUIRE(!in.bias || in.bias.dims() == Ints{width},
                  "it needs one bias for each column of its weights");
  MISFOLD_ASSIGN_OR_RETURN(const Ints sizes,
                           site.ListOr("qkv_hidden_sizes", 3, width / 3));
  MISFOLD_REQUIRE(sizes[0] + sizes[1] + sizes[2] == width,
                  "its weights do not split into query, key and value");
  Value projected = MatMulOf(in.input, in.weights);
  if (in.bias) projected = projected + in.bias;
  std::vector<Value> parts;
  for (int64_t start = 0; const int64_t size : sizes) {
    parts.push_back(SplitHeads(projected.Sliced(2, start, start + size),
                               site.Int("num_heads")));
    start += size;
  }
  // Keys and values are stacked along a first axis, in `past` and in the second
  // output.
  MISFOLD_REQUIRE(!in.past || (in.past.rank() == 5 && in.past.size(0) == 2),
                  "past must have five dimensions, the first of size 2");
  for (int i = 1; in.past && i <= 2; ++i)
    parts[i] = in.past.Sliced(0, i - 1, i)
                   .Reshaped(Take(in.past.dims(), {1, 2, 3, 4}))
                   .Joined(2, {parts[i]});
  MISFOLD_ASSIGN_OR_RETURN(
      const Value y,
      AttendedAsStated(
          site, {parts[0], parts[1], parts[2], in.past ? in.past.size(3) : 0},
          in.mask, in.attention_bias));
  if (site.Int(kOutputCount) == 1) return y;
  return site.Results(
      {y,
       parts[1].Joined(0, {parts[2]}).Reshaped(Concat({2}, parts[1].dims()))});
}

Lowered LowerQuantizedAttention(const Site& site) {
  const Value input = RealOf(site[0], site[3], site[6]);
  const Value weights = RealOf(site[1], site[4], site[7], 1);
  return SelfAttended(
      site, {input, weights, site[2], site[5], site[8], input.Absent()});
}

Lowered LowerMultiHeadAttention(const Site& site) {
  if (!site[1] || !site[2] || site[8] || site[9])
    return Unsupported(
        "misfold has no form of it with packed operands or a shared cache");
  std::vector<Value> parts;
  int64_t start = 0;
  for (int i = 0; i < 3; ++i) {
    // A key or value of four dimensions is already split, and has its bias.
    Value part = site[i];
    if (i == 0 || part.rank() != 4) {
      if (site[3]) part = part + site[3].Sliced(0, start, start + part.size(2));
      start += part.size(2);
      part = SplitHeads(part, site.Int("num_heads"));
    }
    parts.push_back(i > 0 && site[5 + i] ? site[5 + i].Joined(2, {part})
                                         : part);
  }
  MISFOLD_ASSIGN_OR_RETURN(
      const Value y,
      AttendedAsStated(
          site, {parts[0], parts[1], parts[2], site[6] ? site[6].size(2) : 0},
          site[4], site[5]));
  return site.Results({y, parts[1], parts[2]});
}

std::vector<AttributeSchema> FusedAttentionAttributes(
    std::vector<AttributeSchema> more) {
  more.insert(more.end(), {Required(Label("num_heads")), Flag("unidirectional"),
                           Real("scale", 0), Real("mask_filter_value", -10000),
                           Omissions(), OutputCount()});
  return more;
}

}  // namespace

std::vector<Schema> RuntimeAttention() {
  const AttributeSchema no_rotary = FixedFlag("do_rotary", "0");
  const AttributeSchema no_sharing =
      FixedFlag("past_present_share_buffer", "0");
  return {
      {.name = "com.microsoft.Attention",
       .operands = {2, 6},
       .attributes = FusedAttentionAttributes(
           {Labels("qkv_hidden_sizes"), no_rotary, no_sharing}),
       .ignored = {"rotary_embedding_dim"},
       .lower =
           [](const Site& s) {
             return SelfAttended(s, {s[0], s[1], s[2], s[3], s[4], s[5]});
           }},
      {.name = "com.microsoft.QAttention",
       .operands = {5, 9},
       .domain = kQuantizedTypes,
       .attributes = FusedAttentionAttributes({no_rotary, no_sharing}),
       .lower = LowerQuantizedAttention},
      {.name = "com.microsoft.MultiHeadAttention",
       .operands = {1, 10},
       .attributes = FusedAttentionAttributes({}),
       .lower = LowerMultiHeadAttention},
  };
}

}  // namespace misfold::onnx_ops
