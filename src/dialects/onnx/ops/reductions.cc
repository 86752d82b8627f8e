// The Reduce ops and the normalizations.

#include "dialects/onnx/ops/allowances.h"
#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/recipe.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

// `Reduce` keeps the axes.
template <Value (*Reduce)(Value, const Ints&)>
Lowered LowerReduction(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(Ints axes, site.Axes("axes", x.rank()));
  // The rest of the op, such as a square, still happens.
  if (site.List("axes").empty() && site.Int("noop_with_empty_axes") != 0)
    axes.clear();
  const Value reduced = Reduce(x, axes);
  return site.Int("keepdims") != 0 ? reduced : WithoutAxes(reduced, axes);
}

Value Sum(Value x, const Ints& axes) { return x.Reduced("add", axes); }
Value Prod(Value x, const Ints& axes) { return x.Reduced("multiply", axes); }
Value Mean(Value x, const Ints& axes) { return x.Mean(axes); }
// Kernels may start from the largest finite number, and not from infinity.
Value Largest(Value x, const Ints& axes) {
  return x.Reduced("maximum", axes).WithSpecialsMarked();
}
Value Smallest(Value x, const Ints& axes) {
  return x.Reduced("minimum", axes).WithSpecialsMarked();
}
Value L1(Value x, const Ints& axes) { return Sum(Magnitude(x), axes); }
Value SumSquare(Value x, const Ints& axes) { return Sum(x * x, axes); }
Value LogSum(Value x, const Ints& axes) { return Sum(x, axes).Core("log"); }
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

Schema RmsNormalization(absl::string_view name, int since) {
  return {.name = name,
          .min_operands = 2,
          .max_operands = 2,
          .attributes = {OneAxis(-1),
                         Real("epsilon", 1e-5),
                         {.name = "stash_type",
                          .kind = FieldKind::kChoice,
                          .choices = {"1"}},
                         OutputCount()},
          .since = since,
          .lower = LowerRmsNormalization};
}

NodeId GenerateReduction(const Op& op, Draft& draft, NodeId x) {
  Ints axes = draft.SomeAxes(draft.shape(x).rank());
  if (draft.Percent(25)) draft.random().Shuffle(axes);
  return Recipe(op, draft)
      .Set("axes", axes)
      .Vary("keepdims", 50)
      .Vary("noop_with_empty_axes", axes.empty() ? 30 : 4)
      .Add({x});
}

NodeId GenerateBatchNormalization(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() < 2) return kNoNode;
  const Shape channels(shape.type, {shape.dims[1]});
  NodeIds operands = {x};
  while (operands.size() < 4)
    operands.push_back(Weight(draft, x, channels.dims));
  operands.push_back(draft.Literal(Tabulate(channels, [&](int64_t /*i*/) {
    return Element::Real(draft.random().Pick({1.0, 4.0, 0.25}));
  })));
  return Recipe(op, draft)
      .SetReal("epsilon", draft.random().Pick({1e-5, 1e-5, 0.0, 3.0}))
      .Add(operands);
}

NodeId GenerateLayerNormalization(const Op& op, Draft& draft, NodeId x) {
  const Shape shape = draft.shape(x);
  if (shape.rank() == 0) return kNoNode;
  const int axis =
      draft.Percent(60) ? shape.rank() - 1 : draft.FocusAxis(shape.rank());
  const Ints dims(shape.dims.begin() + axis, shape.dims.end());
  const NodeId scale = Weight(draft, x, dims);
  return Recipe(op, draft)
      .Set("axis", {axis})
      .SetReal("epsilon", draft.random().Pick({1e-5, 0.5}))
      .Add({x, scale, draft.Percent(60) ? Weight(draft, x, dims) : kLeftOut});
}

Schema Reduction(absl::string_view name, TypeSet domain, int weight,
                 decltype(Schema::lower) lower, TypeSet widened = kHalfTypes) {
  const bool is_sum = name == "ReduceSum";
  return {.name = name,
          .domain = domain,
          .attributes = {AxesInput(1, is_sum ? 13 : 18),
                         {.name = "keepdims",
                          .kind = FieldKind::kChoice,
                          .choices = {"1", "0"}},
                         Flag("noop_with_empty_axes", is_sum ? 13 : 18)},
          .lower = lower,
          .generate = GenerateReduction,
          .weight = weight,
          .least_opset =
              [](const Node& /*node*/, OperandShapes in) {
                return in[0]->type == DType::kPred ||
                               in[0]->element_count() == 0
                           ? 20
                           : 0;
              },
          .plainer = is_sum ? "" : "ReduceSum",
          .widened = widened,
          // The mean of no integers divides by zero.
          .may_stop = name == "ReduceMean"};
}

}  // namespace

std::vector<Schema> ReductionOps() {
  constexpr TypeSet kSummed = kFloatTypes | kWideIntegerTypes;
  // A sum of these may overflow where the result does not.
  constexpr TypeSet kNarrow = kHalfTypes | Only(DType::kF32);
  constexpr TypeSet kOrdered =
      kSummed | Only(DType::kS8) | Only(DType::kU8) | Only(DType::kPred);
  return {
      Reduction("ReduceSum", kSummed, 12, LowerReduction<Sum>),
      Reduction("ReduceMean", kSummed, 10, LowerReduction<Mean>, kNarrow),
      Reduction("ReduceMax", kOrdered, 5, LowerReduction<Largest>,
                /*widened=*/0),
      Reduction("ReduceMin", kOrdered, 3, LowerReduction<Smallest>,
                /*widened=*/0),
      Reduction("ReduceProd", kSummed, 2, LowerReduction<Prod>),
      Reduction("ReduceL1", kSummed, 1, LowerReduction<L1>),
      Reduction("ReduceL2", kSummed, 1, LowerReduction<EuclideanNorm>, kNarrow),
      Reduction("ReduceSumSquare", kSummed, 1, LowerReduction<SumSquare>),
      Reduction("ReduceLogSum", kFloatTypes, 1, LowerReduction<LogSum>,
                kNarrow),
      Reduction("ReduceLogSumExp", kFloatTypes, 1, LowerReduction<LogSumExp>),
      {.name = "BatchNormalization",
       .min_operands = 5,
       .max_operands = 5,
       .attributes = {Real("epsilon", 1e-5),
                      {.name = "training_mode",
                       .kind = FieldKind::kChoice,
                       .choices = {"0"}}},
       .ignored = {"momentum", "spatial"},
       .since = 7,
       .lower =
           [](const Site& s) {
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
       .min_operands = 2,
       .max_operands = 3,
       .attributes = {OneAxis(-1),
                      Real("epsilon", 1e-5),
                      {.name = "stash_type",
                       .kind = FieldKind::kChoice,
                       .choices = {"1"}},
                      OutputCount()},
       .lower = LowerLayerNormalization,
       .generate = GenerateLayerNormalization,
       .weight = 5,
       .least_opset = [](const Node& /*node*/,
                         OperandShapes /*in*/) { return 17; }},
  };
}

}  // namespace misfold::onnx_ops
