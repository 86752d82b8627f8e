// The Reduce ops and running sums and products.

#include "dialects/onnx/ops/families.h"
#include "dialects/onnx/ops/habits.h"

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
NodeId GenerateReduction(Recipe& r) {
  Ints axes = r.draft().SomeAxes(r.rank());
  if (r.Percent(25)) r.random().Shuffle(axes);
  return r.Set("axes", axes)
      .Vary("keepdims", 50)
      .Vary("noop_with_empty_axes", axes.empty() ? 30 : 4)
      .Add();
}

Schema Reduction(absl::string_view name, TypeSet domain, int weight,
                 decltype(Schema::lower) lower, TypeSet widened = kHalfTypes) {
  const bool is_sum = name == "ReduceSum";
  return {.name = name,
          .domain = domain,
          .attributes = {AsInput(1, AxisList(), is_sum ? 13 : 18),
                         SetFlag("keepdims"),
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

template <Word kCoreOp>
Lowered LowerCumulative(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis, site.Axes("axis", site[0].rank()));
  return Cumulated(site[0], kCoreOp.text, axis[0], site.Int("exclusive") != 0,
                   site.Int("reverse") != 0);
}

Schema Cumulative(absl::string_view name, int since, int weight,
                  decltype(Schema::lower) lower) {
  return {.name = name,
          .domain = kFloatTypes | kWideIntegerTypes,
          .attributes = {Required(AsInput(
                             1, {"axis", Type::kInt, FieldKind::kAxes})),
                         Flag("exclusive"), Flag("reverse")},
          .since = since,
          .lower = lower,
          .generate = weight > 0 ? GenerateAlongAxis : nullptr,
          .weight = weight,
          .least_opset = [](const Node& /*node*/, OperandShapes in) {
            return Contains(kHalfTypes, in[0]->type) ? 14 : 0;
          }};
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
      Cumulative("CumSum", 11, 3, LowerCumulative<"add">),
      Cumulative("CumProd", 26, 0, LowerCumulative<"multiply">),
  };
}

}  // namespace misfold::onnx_ops
