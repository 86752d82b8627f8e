// The Reduce ops and the normalizations.

#include "ops/common.h"
#include "ops/onnx/families.h"
#include "ops/onnx/recipe.h"

namespace misfold::onnx_ops {
namespace {

// `Reduce` keeps the axes.
template <Value (*Reduce)(Value, const Ints&)>
Lowered LowerReduction(const Site& site) {
  const Value x = site[0];
  MISFOLD_ASSIGN_OR_RETURN(Ints axes, site.Axes("axes", x.rank()));
  const bool does_nothing =
      site.List("axes").empty() && site.Int("noop_with_empty_axes") != 0;
  if (does_nothing) axes.clear();
  Value reduced = Reduce(x, axes);
  // Releases of ONNX differ on whether the rest of the op, such as a square, is
  // then left out too.
  if (does_nothing) reduced = x.OnlyWhere(reduced.Is(Direction::kEq, x));
  return site.Int("keepdims") != 0
             ? reduced
             : reduced.Reshaped(Take(x.dims(), OtherAxes(x.rank(), axes)));
}

Value Sum(Value x, const Ints& axes) { return x.Reduced("add", axes); }
Value Prod(Value x, const Ints& axes) { return x.Reduced("multiply", axes); }
Value Mean(Value x, const Ints& axes) { return x.Mean(axes); }
Value Largest(Value x, const Ints& axes) {
  return x.WithSpecialsMarked().Reduced("maximum", axes);
}
Value Smallest(Value x, const Ints& axes) {
  return x.WithSpecialsMarked().Reduced("minimum", axes);
}
Value L1(Value x, const Ints& axes) { return Sum(x.Core("abs"), axes); }
Value SumSquare(Value x, const Ints& axes) { return Sum(x * x, axes); }
Value L2(Value x, const Ints& axes) { return SumSquare(x, axes).Core("sqrt"); }
Value LogSum(Value x, const Ints& axes) { return Sum(x, axes).Core("log"); }
Value LogSumExp(Value x, const Ints& axes) {
  return LogSum(x.Core("exponential"), axes).Approximated();
}

Lowered LowerBatchNormalization(const Site& site) {
  const Value x = site[0];
  MISFOLD_REQUIRE(x.rank() >= 2, "its input needs a channel dimension");

  std::vector<Value> given;
  for (int i = 1; i <= 4; ++i) {
    MISFOLD_REQUIRE(
        site[i].dims() == Ints{x.size(1)} && IsFloat(site[i].type()),
        "operand ", i, " needs one float for each channel");
    given.push_back(site[i].As(x.type()).Along(1, x.rank()));
  }
  return (x - given[2]) *
             (given[0] / (given[3] + site.Real("epsilon")).Core("sqrt")) +
         given[1];
}

Lowered LowerLayerNormalization(const Site& site) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints first, site.Axes("axis", site[0].rank()));
  const DType type = site[0].type();
  const Value x = site[0].As(type == DType::kF64 ? type : DType::kF32);
  const Ints axes = OtherAxes(x.rank(), Sequence(first[0]));
  const Value mean = x.Mean(axes);
  // Kernels take the square of the mean from the mean square, which rounds
  // worse than the definition, and so encloses it.
  const Value variance =
      ((x * x).Mean(axes) - mean * mean).Apply("maximum", x.Scalar(0));
  const Value inverse =
      x.Scalar(1) / (variance + site.Real("epsilon")).Core("sqrt");
  Value y = ((x - mean) * inverse).As(type) * site[1].BroadcastTo(x.dims());
  if (site[2]) y = y + site[2].BroadcastTo(x.dims());
  return site.Results({y, mean.As(DType::kF32), inverse.As(DType::kF32)});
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

OnnxSchema Reduction(absl::string_view name, TypeSet domain, int weight,
                     decltype(OnnxSchema::lower) lower) {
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
          .plainer = is_sum ? "" : "ReduceSum"};
}

}  // namespace

std::vector<OnnxSchema> ReductionOps() {
  constexpr TypeSet kSummed =
      kFloatTypes | Only(DType::kS32) | Only(DType::kS64);
  constexpr TypeSet kOrdered =
      kSummed | Only(DType::kS8) | Only(DType::kU8) | Only(DType::kPred);
  return {
      Reduction("ReduceSum", kSummed, 12, LowerReduction<Sum>),
      Reduction("ReduceMean", kFloatTypes, 10, LowerReduction<Mean>),
      Reduction("ReduceMax", kOrdered, 5, LowerReduction<Largest>),
      Reduction("ReduceMin", kOrdered, 3, LowerReduction<Smallest>),
      Reduction("ReduceProd", kSummed, 2, LowerReduction<Prod>),
      Reduction("ReduceL1", kSummed, 1, LowerReduction<L1>),
      Reduction("ReduceL2", kFloatTypes, 1, LowerReduction<L2>),
      Reduction("ReduceSumSquare", kSummed, 1, LowerReduction<SumSquare>),
      Reduction("ReduceLogSum", kFloatTypes, 1, LowerReduction<LogSum>),
      Reduction("ReduceLogSumExp", kFloatTypes, 1, LowerReduction<LogSumExp>),
      {.name = "BatchNormalization",
       .min_operands = 5,
       .max_operands = 5,
       .attributes = {Real("epsilon", 1e-5),
                      {.name = "training_mode",
                       .kind = FieldKind::kChoice,
                       .choices = {"0"}}},
       .ignored = {"momentum"},
       .since = 9,
       .lower = LowerBatchNormalization,
       .generate = GenerateBatchNormalization,
       .weight = 45},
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
