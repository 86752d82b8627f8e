// ONNX Runtime's fusions of a normalization with the sums before it.

#include "dialects/onnx/ops/families.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

// The default of all these ops.
constexpr double kFusedEpsilon = 1e-12;

absl::Status RequireOnePerFeature(Value x,
                                  std::initializer_list<Value> vectors) {
  for (const Value& vector : vectors) {
    MISFOLD_REQUIRE(!vector || vector.dims() == Ints{x.size(x.rank() - 1)},
                    "gamma, beta and bias must be vectors as long as the last "
                    "axis, and not ",
                    vector.shape().ToString());
  }
  return absl::OkStatus();
}

Lowered SkipNormalized(const Site& site, decltype(Standardized) normalize,
                       Value beta, Value bias) {
  const Value x = site[0];
  const Value skip = site[1];
  MISFOLD_REQUIRE(std::min(x.rank(), skip.rank()) >= 2 &&
                      std::max(x.rank(), skip.rank()) <= 3,
                  "input and skip must have two or three dimensions");
  const Ints matrix = {x.size(x.rank() - 2), x.size(x.rank() - 1)};
  MISFOLD_REQUIRE(
      Take(skip.dims(), {skip.rank() - 2, skip.rank() - 1}) == matrix,
      "skip must have the last two sizes of the input");
  MISFOLD_RETURN_IF_ERROR(RequireOnePerFeature(x, {site[2], beta, bias}));
  Value sum =
      x + (skip.count() == Product(matrix) ? skip.Reshaped(matrix) : skip)
              .BroadcastTo(x.dims());
  if (bias) sum = sum + bias;
  const auto [normalized, mean, inverse] = normalize(
      sum.As(AtLeastF32(x.type())), {x.rank() - 1}, site.Real("epsilon"));
  return site.Results({ScaledAndShifted(normalized.As(x.type()), site[2], beta),
                       mean.As(DType::kF32), inverse.As(DType::kF32), sum});
}

Value RowsOfTable(Value table, Value ids) {
  MISFOLD_ENSURE(ids, table && table.rank() == 2,
                 "an embedding must be a matrix");
  MISFOLD_ENSURE(ids, ids.type() == DType::kS32, "ids must be s32");
  return table.Taken(0, CheckedIndices(ids, table.size(0), /*from_end=*/false));
}

// The operands 2 to 6 of EmbedLayerNormalization, as real numbers.
struct EmbeddingWeights {
  Value words;
  Value positions;
  Value segments;
  Value gamma;
  Value beta;
};

Lowered EmbeddedAndNormalized(const Site& site, const EmbeddingWeights& weights,
                              Value position_ids) {
  const Value ids = site[0];
  const Value mask = site[7];
  MISFOLD_REQUIRE(ids.rank() == 2 && weights.gamma && weights.beta,
                  "it needs a matrix of ids, gamma and beta");
  for (const Value& other : {site[1], mask}) {
    if (other)
      MISFOLD_RETURN_IF_ERROR(
          RequireShape("segment_ids and mask", other.shape(), ids.shape()));
  }
  Value sum = RowsOfTable(weights.words, ids);
  for (const auto& [table, rows] :
       {std::pair(weights.positions,
                  position_ids ? position_ids : ids.Iota(ids.size(1))),
        std::pair(weights.segments, site[1])}) {
    if (!rows) continue;
    const Value term = RowsOfTable(table, rows);
    MISFOLD_REQUIRE(table.size(1) == sum.size(2),
                    "its embeddings must have one width");
    sum = sum + term.BroadcastTo(sum.dims());
  }
  MISFOLD_RETURN_IF_ERROR(
      RequireOnePerFeature(sum, {weights.gamma, weights.beta}));
  const Value normalized =
      Standardized(sum, {2}, site.Real("epsilon")).normalized;
  const Value lengths = mask ? (mask == 1)
                                   .As(DType::kS32)
                                   .Reduced("add", {1})
                                   .Reshaped({ids.size(0)})
                             : ids.Scalar(0).BroadcastTo({ids.size(0)});
  return site.Results(
      {ScaledAndShifted(normalized, weights.gamma, weights.beta), lengths,
       sum});
}

Lowered LowerQuantizedEmbedding(const Site& site) {
  // The five weights are followed by the mask, five scales and five zero
  // points.
  std::vector<Value> real;
  for (int i = 2; i <= 6; ++i)
    real.push_back(site[i] ? RealOf(site[i], site[i + 6], site[i + 11])
                           : site[i]);
  return EmbeddedAndNormalized(
      site, {real[0], real[1], real[2], real[3], real[4]}, site[0].Absent());
}

}  // namespace

std::vector<Schema> RuntimeNormalizations() {
  const std::vector<AttributeSchema> attributes = {
      Real("epsilon", kFusedEpsilon), Omissions(), OutputCount()};
  return {
      {.name = "com.microsoft.SkipLayerNormalization",
       .operands = {3, 5},
       .attributes = attributes,
       .lower =
           [](const Site& s) {
             return SkipNormalized(s, Standardized, s[3], s[4]);
           }},
      {.name = "com.microsoft.SkipSimplifiedLayerNormalization",
       .operands = {3, 4},
       .attributes = attributes,
       .lower =
           [](const Site& s) {
             return SkipNormalized(s, RmsNormalized, s[0].Absent(), s[3]);
           }},
      {.name = "com.microsoft.EmbedLayerNormalization",
       .operands = {1, 9},
       .domain = Only(DType::kS32),
       .attributes = attributes,
       .ignored = {"mask_index_type"},
       .lower =
           [](const Site& s) {
             return EmbeddedAndNormalized(s, {s[2], s[3], s[4], s[5], s[6]},
                                          s[8]);
           },
       .may_stop = true},
      {.name = "com.microsoft.QEmbedLayerNormalization",
       .operands = {1, 18},
       .domain = Only(DType::kS32),
       .attributes = attributes,
       .lower = LowerQuantizedEmbedding,
       .may_stop = true},
  };
}

}  // namespace misfold::onnx_ops
