// The normalizations.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"
#include "ops/common.h"
#include "ops/window.h"

namespace misfold::onnx_ops {
namespace {

// `normalize` in at least f32. ONNX asks for f32 even where `x` is f64, and
// kernels keep f64.
Standardization Stashed(decltype(Standardized) normalize, Value x,
                        const Ints& axes, double epsilon) {
  const Standardization wide =
      normalize(x.As(AtLeastF32(x.type())), axes, epsilon);
  if (x.type() != DType::kF64) return wide;
  const Standardization narrow = normalize(x.As(DType::kF32), axes, epsilon);
  const auto either = [&](Value Standardization::*part) {
    return (wide.*part).OrUnlessOverflowed((narrow.*part).As(x.type()));
  };
  return {either(&Standardization::normalized), either(&Standardization::mean),
          either(&Standardization::inverse_deviation)};
}

Lowered LowerLayerNormalization(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints first, site.Axes("axis", x.rank()));
  const auto [normalized, mean, inverse] =
      Stashed(Standardized, x, AxesFrom(x, first[0]), site.Real("epsilon"));
  return site.Results(
      {ScaledAndShifted(normalized.As(x.type()), site[1], site[2]),
       mean.As(DType::kF32), inverse.As(DType::kF32)});
}

Lowered LowerRmsNormalization(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints first, site.Axes("axis", x.rank()));
  const auto [normalized, mean, inverse] =
      Stashed(RmsNormalized, x, AxesFrom(x, first[0]), site.Real("epsilon"));
  return site.Results(
      {normalized.As(site[1].type()) * site[1].BroadcastTo(x.dims()),
       inverse.As(DType::kF32)});
}

NodeId GenerateBatchNormalization(Recipe& r) {
  if (r.rank() < 2) return kNoNode;
  const Shape channels(r.type(), {r.dims()[1]});
  NodeIds operands = {r.x()};
  while (operands.size() < 4) operands.push_back(r.Weight(channels.dims));
  operands.push_back(r.draft().Literal(Tabulate(channels, [&](int64_t /*i*/) {
    return Element::Real(r.random().Pick({1.0, 4.0, 0.25}));
  })));
  return r.SetReal("epsilon", r.random().Pick({1e-5, 1e-5, 0.0, 3.0}))
      .Add(operands);
}

NodeId GenerateLayerNormalization(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.Percent(60) ? r.rank() - 1 : r.Axis();
  const Ints dims(r.dims().begin() + axis, r.dims().end());
  const NodeId scale = r.Weight(dims);
  return r.Set("axis", {axis})
      .SetReal("epsilon", r.random().Pick({1e-5, 0.5}))
      .Add({r.x(), scale, r.Percent(60) ? r.Weight(dims) : kLeftOut});
}

Schema RmsNormalization(absl::string_view name, int since) {
  return {.name = name,
          .operands = {2},
          .attributes = {OneAxis(-1), Real("epsilon", 1e-5),
                         FixedFlag("stash_type", "1"), OutputCount()},
          .since = since,
          .lower = LowerRmsNormalization};
}

// Over each group of channels. The operands 1 and 2 have `parameters` entries,
// each for a run of channels.
Lowered GroupNormalized(const Site& site, int64_t groups, int64_t parameters) {
  const Value x = site[0];
  MISFOLD_REQUIRE(x.rank() >= 2 && groups > 0 && x.size(1) % groups == 0,
                  "its channels do not make ", groups, " groups");
  for (const Value& parameter : {site[1], site[2]})
    MISFOLD_RETURN_IF_ERROR(RequireShape("scale and bias", parameter.shape(),
                                         Shape(x.type(), {parameters})));
  const int64_t per_sample = Product(Take(x.dims(), AxesFrom(x, 1)));
  const Value normalized =
      Stashed(Standardized,
              x.Reshaped({x.size(0), groups, per_sample / groups}), {2},
              site.Real("epsilon"))
          .normalized;
  if (per_sample == 0) return x;
  return ScaledAndShifted(normalized.As(x.type()).Reshaped(
                              {x.size(0), parameters, per_sample / parameters}),
                          site[1].Along(1, 3), site[2].Along(1, 3))
      .Reshaped(x.dims());
}

Lowered LowerLpNormalization(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", x.rank()));
  MISFOLD_REQUIRE(site.Int("p") == 1 || site.Int("p") == 2, "p must be 1 or 2");
  const Value norm = site.Int("p") == 1 ? Magnitude(x).Reduced("add", axis)
                                        : EuclideanNorm(x, axis);
  return (norm == x.Scalar(0)).Choose(x.Scalar(0), x / norm);
}

// ONNX defines it by the variance in one pass.
Lowered LowerMeanVarianceNormalization(const Site& site) {
  const Value x = site[0];
  const Ints axes =
      site.List("axes").empty() ? Ints{0, 2, 3} : site.List("axes");
  MISFOLD_RETURN_IF_ERROR(RequireAxes("axes", axes, x.rank()));
  const Value mean = x.Mean(axes);
  const Value variance =
      (x - mean)
          .Apply("power", x.Scalar(2))
          .Mean(axes)
          .OrUnlessOverflowed((x * x).Mean(axes) - mean * mean);
  return (x - mean) / (Max(variance, x.Scalar(0)).Core("sqrt") + 1e-9);
}

Lowered LowerLrn(const Site& site) {
  const Value x = site[0];
  const int64_t size = site.Int("size");
  MISFOLD_REQUIRE(x.rank() >= 2 && size > 0,
                  "it needs channels, and a positive size");
  Attributes window = NeutralWindow(x.rank());
  window[kWindowSize][1] = size;
  window[kWindowLow][1] = (size - 1) / 2;
  window[kWindowHigh][1] = size / 2;
  const Value squares = (x * x).Windowed("add", std::move(window));
  return x / (squares * (site.Real("alpha") / static_cast<double>(size)) +
              site.Real("bias"))
                 .Apply("power", x.Scalar(site.Real("beta")));
}

// ONNX Runtime refuses an input without a spatial axis, and ONNX is silent.
Lowered LowerInstanceNormalization(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Value y, GroupNormalized(site, site[0].size(1), site[0].size(1)));
  return y.OnlyIf(y.rank() > 2);
}

NodeId GenerateInstanceNormalization(Recipe& r) {
  if (r.rank() < 3) return kNoNode;
  const NodeId scale = r.Weight({r.dims()[1]});
  return r.Add({r.x(), scale, r.Weight({r.dims()[1]})});
}

}  // namespace

std::vector<Schema> NormalizationOps() {
  const AttributeSchema epsilon = Real("epsilon", 1e-5);
  const AttributeSchema groups = Required(Label("num_groups"));
  return {
      {.name = "BatchNormalization",
       .operands = {5},
       .attributes = {Real("epsilon", 1e-5), FixedFlag("training_mode", "0")},
       .ignored = {"momentum", "spatial"},
       .since = 7,
       .lower = [](const Site& s) -> Lowered {
         return BatchNormalized(s[0], {s[1], s[2], s[3], s[4]},
                                s.Real("epsilon"));
       },
       .generate = GenerateBatchNormalization,
       .weight = 45,
       .widened = kHalfTypes},
      RmsNormalization("RMSNormalization", 23),
      // ONNX Runtime's own, though it stands in ONNX's domain.
      RmsNormalization("SimplifiedLayerNormalization", 1),
      {.name = "LayerNormalization",
       .operands = {2, 3},
       .attributes = {OneAxis(-1), Real("epsilon", 1e-5),
                      FixedFlag("stash_type", "1"), OutputCount()},
       .lower = LowerLayerNormalization,
       .generate = GenerateLayerNormalization,
       .weight = 5,
       .least_opset = [](const Node& /*node*/,
                         OperandShapes /*in*/) { return 17; }},

      {.name = "InstanceNormalization",
       .operands = {3},
       .attributes = {epsilon},
       .since = 6,
       .lower = LowerInstanceNormalization,
       .generate = GenerateInstanceNormalization,
       .weight = 3},
      {.name = "GroupNormalization",
       .operands = {3},
       .attributes = {epsilon, groups, FixedFlag("stash_type", "1")},
       .since = 21,
       .lower =
           [](const Site& s) {
             return GroupNormalized(s, s.Int("num_groups"), s[0].size(1));
           },
       .older = "GroupNormalization-18"},
      {.name = "GroupNormalization-18",
       .operands = {3},
       .attributes = {epsilon, groups},
       .since = 18,
       .lower =
           [](const Site& s) {
             return GroupNormalized(s, s.Int("num_groups"),
                                    s.Int("num_groups"));
           },
       .last_opset = UpToOpset<20>},
      {.name = "LpNormalization",
       .attributes = {OneAxis(-1), Label("p", 2)},
       .lower = LowerLpNormalization,
       .generate = GenerateAlongAxis,
       .weight = 1,
       .widened = kHalfTypes | Only(DType::kF32)},
      {.name = "MeanVarianceNormalization",
       .attributes = {AxisList()},
       .since = 9,
       .lower = LowerMeanVarianceNormalization,
       .widened = kHalfTypes},
      {.name = "LRN",
       .attributes = {Real("alpha", 1e-4), Real("beta", 0.75), Real("bias", 1),
                      Required(Label("size"))},
       .lower = LowerLrn,
       .widened = kHalfTypes},
  };
}

}  // namespace misfold::onnx_ops
