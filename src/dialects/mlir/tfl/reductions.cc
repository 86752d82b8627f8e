// LiteRT's reductions, and the ops that normalize or sort along an axis.

#include "ops/kit/reductions.h"

#include "dialects/mlir/tfl/definition.h"
#include "ops/kit/axes.h"
#include "ops/kit/normalization.h"

namespace misfold::tfl {
namespace {

// An axis may be listed twice, and no axis means no reduction.
template <Word kCoreOp>
Lowered LowerReduction(const Site& in) {
  Ints axes = in.List("axes");
  absl::c_sort(axes);
  axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
  MISFOLD_RETURN_IF_ERROR(RequireAxes("axes", axes, in[0].rank()));
  const absl::string_view op = kCoreOp.text;
  Value kept = op == "mean" ? in[0].Mean(axes) : in[0].Reduced(op, axes);
  if (op == "maximum" || op == "minimum") kept = kept.WithSpecialsMarked();
  return in.Int("keep_dims") != 0 ? kept : kit::WithoutAxes(kept, axes);
}

NodeId GenerateReduction(Recipe& r) {
  if (r.rank() == 0) return kNoNode;
  Ints axes = r.Percent(50) ? r.draft().SomeAxes(r.rank()) : Ints();
  if (axes.empty()) axes = {r.Axis()};
  if (r.Percent(15)) r.random().Shuffle(axes);
  return r.Set("axes", axes).Vary("keep_dims", 50).Add();
}

template <kit::Extreme kExtreme>
Lowered LowerIndexOfExtreme(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, in[0].rank()));
  MISFOLD_REQUIRE(
      in.declared_type() == DType::kS32 || in.declared_type() == DType::kS64,
      "its result must be s32 or s64");
  return kit::WithoutAxes(kit::IndexOfExtreme(in[0], axis, kExtreme), {axis})
      .As(in.declared_type());
}

NodeId GenerateIndexOfExtreme(Recipe& r) {
  return kit::GenerateAlongAxis(r.Gives(Shape(DType::kS32)));
}

Lowered LowerCumsum(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisBelow(in, in[0].rank()));
  return kit::Cumulated(in[0], "add", axis, in.Int("exclusive") != 0,
                        in.Int("reverse") != 0);
}

absl::StatusOr<Ints> LastAxis(Value x) {
  MISFOLD_REQUIRE(x.rank() > 0, "it does not take a scalar");
  return Ints{x.rank() - 1};
}

Lowered LowerSoftmax(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, LastAxis(in[0]));
  const double beta = in.Real("beta");
  MISFOLD_REQUIRE(beta > 0, "beta must be positive");
  return kit::SoftmaxOf(beta == 1 ? in[0] : in[0] * beta, axes);
}

Lowered LowerLogSoftmax(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, LastAxis(in[0]));
  return kit::SoftmaxOf(in[0], axes, /*logarithm=*/true);
}

// The kernel keeps the norm from falling below 1e-6.
Lowered LowerL2Normalization(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, LastAxis(in[0]));
  const Value norm = (in[0] * in[0]).Reduced("add", axes).Core("sqrt");
  return in[0] / Max(norm, norm.Scalar(1e-6));
}

Lowered LowerTopK(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, LastAxis(in[0]));
  const kit::Ranking ranking =
      kit::Ranked(in[0], axes[0], kit::Extreme::kLargest);
  const int64_t count = in.Int("k");
  return ranking.values.Sliced(axes[0], 0, count)
      .Core("tuple",
            {ranking.indices.Sliced(axes[0], 0, count).As(DType::kS32)});
}

NodeId GenerateTopK(Recipe& r) {
  if (r.rank() == 0 || r.dims().back() == 0) return kNoNode;
  return r.Set("k", {r.random().Between(1, r.dims().back())}).Add();
}

Definition Reduction(absl::string_view name, TypeSet types, int weight,
                     decltype(Schema::lower) lower,
                     Scaling scaling = Scaling::kNever) {
  return {name,   types,
          {1},    {kit::AsInput(1, kit::AxisList()), kit::Flag("keep_dims")},
          lower,  GenerateReduction,
          weight, scaling};
}

}  // namespace

Definitions ReductionOps() {
  using enum Scaling;
  const AttributeSchema axis = kit::AsInput(1, kit::OneAxis(0));
  return {
      Reduction("tfl.sum", kWideNumbers, 10, LowerReduction<"add">, kFree),
      Reduction("tfl.mean", kNumbers, 8, LowerReduction<"mean">, kFree),
      Reduction("tfl.reduce_prod", kWideNumbers, 2, LowerReduction<"multiply">),
      Reduction("tfl.reduce_max", kWideNumbers, 4, LowerReduction<"maximum">,
                kShared),
      Reduction("tfl.reduce_min", kWideNumbers, 3, LowerReduction<"minimum">,
                kShared),
      Reduction("tfl.reduce_any", kBool, 3, LowerReduction<"or">),
      Reduction("tfl.reduce_all", kBool, 3, LowerReduction<"and">),
      {"tfl.arg_max",
       kNumbers | kBool,
       {1},
       {axis},
       LowerIndexOfExtreme<kit::Extreme::kLargest>,
       GenerateIndexOfExtreme,
       2},
      {"tfl.arg_min",
       kNumbers | kBool,
       {1},
       {axis},
       LowerIndexOfExtreme<kit::Extreme::kSmallest>,
       GenerateIndexOfExtreme,
       1},
      {"tfl.cumsum",
       kWideNumbers,
       {1},
       {axis, kit::Flag("exclusive"), kit::Flag("reverse")},
       LowerCumsum,
       kit::GenerateAlongAxis,
       2},
      {.name = "tfl.softmax",
       .fields = {kit::Real("beta", 1)},
       .lower = LowerSoftmax,
       .generate = kit::GenerateAlone,
       .weight = 4,
       .scaling = kFree,
       .fixed_result = {{0x1p-8, -128}}},
      {"tfl.log_softmax",
       kFloat,
       {1},
       {},
       LowerLogSoftmax,
       kit::GenerateAlone,
       1},
      {"tfl.l2_normalization",
       kFloat,
       {1},
       {Activation()},
       LowerL2Normalization},
      {"tfl.topk_v2",
       kWideNumbers,
       {1},
       {kit::AsInput(1, Number("k", 1))},
       LowerTopK,
       GenerateTopK,
       1},
  };
}

}  // namespace misfold::tfl
