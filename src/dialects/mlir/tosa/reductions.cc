// TOSA's reductions along one axis.

#include "ops/kit/reductions.h"

#include "dialects/mlir/tosa/habits.h"
#include "ops/kit/axes.h"

namespace misfold::tosa {
namespace {

template <Word kCoreOp>
Lowered ReducedWith(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, in.Axes("axis", in[0].rank()));
  return FoldedByNanMode(
      in, in[0], kCoreOp.text,
      [&](Value x, absl::string_view fold) { return x.Reduced(fold, axes); });
}

// The first largest element wins. A NaN beats all numbers, or is passed over.
Lowered LowerArgMax(const Site& in) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axes, in.Axes("axis", in[0].rank()));
  const auto first_largest = [&](Value x) {
    return kit::IndexOfExtreme(x, axes[0], kit::Extreme::kLargest);
  };
  Value index = in[0];
  if (IsFloat(in[0].type())) {
    const Value is_nan = IsNan(in[0]);
    const Value lowest = in[0].Scalar(-HUGE_VAL);
    const Value numbers = is_nan.Choose(lowest, in[0]);
    const Value nans_decide = IgnoresNans(in)
                                  ? numbers.Reduced("maximum", axes) == lowest
                                  : is_nan.Reduced("or", axes);
    const Value wins = IgnoresNans(in) ? is_nan.Core("not") : is_nan;
    index = nans_decide.Choose(first_largest(wins.As(DType::kS32)),
                               first_largest(numbers));
  } else {
    index = first_largest(in[0]);
  }
  return kit::WithoutAxes(index, axes).As(ResultType(in, DType::kS32));
}

Definition Reduction(absl::string_view name, TypeSet domain, int weight,
                     decltype(Schema::lower) lower, bool has_nan_mode = false) {
  Definition definition = {
      name,  domain, 1, {kit::OneAxis(0)}, lower, kit::GenerateAlongAxis,
      weight};
  if (has_nan_mode) definition.fields.push_back(NanMode());
  definition.is_aligned = lower != LowerArgMax;
  return definition;
}

}  // namespace

Definitions ReductionOps() {
  return {
      Reduction("tosa.reduce_sum", kInt32 | kReals, 8, ReducedWith<"add">),
      Reduction("tosa.reduce_product", kReals, 4, ReducedWith<"multiply">),
      Reduction("tosa.reduce_all", kBool, 5, ReducedWith<"and">),
      Reduction("tosa.reduce_any", kBool, 5, ReducedWith<"or">),
      Reduction("tosa.reduce_max", kInts | kReals, 6, ReducedWith<"maximum">,
                /*has_nan_mode=*/true),
      Reduction("tosa.reduce_min", kInts | kReals, 6, ReducedWith<"minimum">,
                /*has_nan_mode=*/true),
      Reduction("tosa.argmax", kInt8 | kReals, 5, LowerArgMax,
                /*has_nan_mode=*/true),
  };
}

}  // namespace misfold::tosa
