// Reductions, scans and sorts.

#include "ops/kit/reductions.h"

#include "dialects/aten/ops/families.h"
#include "ops/kit/normalization.h"

namespace misfold::aten {
namespace {

using kit::Extreme;

// No dim, and mostly an empty one too, stands for all axes.
Ints ReducedAxes(const Call& call, bool empty_is_all = true) {
  const int rank = call[0].rank();
  const bool is_all = call.Integers("dim").empty() &&
                      (empty_is_all || !call.Flag(kEmptyDimField));
  return is_all || rank == 0 ? Sequence(rank) : call.Integers("dim");
}

Value WithKeptAxes(const Call& call, Value reduced, const Ints& axes) {
  return call.Flag("keepdim") ? reduced : kit::WithoutAxes(reduced, axes);
}

// Integers are summed in int64 unless the call says otherwise.
DType SumType(const Call& call) {
  return call.Type().value_or(IsFloat(call.type()) ? call.type() : DType::kS64);
}

Value Working(Value x, DType type) { return x.As(type).As(WorkingType(type)); }

// For a kernel that may keep its intermediate results in 16 bits.
Value InEitherWidth(Value x, DType type,
                    absl::FunctionRef<Value(Value)> formula) {
  const Value wide = formula(Working(x, type)).As(type);
  return WorkingType(type) == type || !IsFloat(type)
             ? wide
             : wide.OrUnlessOverflowed(formula(x.As(type)));
}

Lowered Folded(const Call& call, Value x, absl::string_view op, DType type) {
  const Ints axes = ReducedAxes(call);
  return WithKeptAxes(call, Working(x, type).Reduced(op, axes), axes).As(type);
}

Lowered LowerSum(const Call& call) {
  return Folded(call, call[0], "add", SumType(call));
}
Lowered LowerProduct(const Call& call) {
  const Ints axes = ReducedAxes(call);
  return InEitherWidth(call[0], SumType(call), [&](Value x) {
    return WithKeptAxes(call, x.Reduced("multiply", axes), axes);
  });
}

Lowered LowerMean(const Call& call) {
  const DType type = call.Type().value_or(call.type());
  MISFOLD_REQUIRE(IsFloat(type), "it needs floats");
  const Ints axes = ReducedAxes(call);
  return WithKeptAxes(call, Working(call[0], type).Mean(axes), axes).As(type);
}

template <Extreme kExtreme>
Lowered LowerExtremum(const Call& call) {
  MISFOLD_REQUIRE(Product(Take(call[0].dims(), ReducedAxes(call))) > 0,
                  "it reduces an empty axis");
  return Folded(call, call[0],
                kExtreme == Extreme::kLargest ? "maximum" : "minimum",
                call.type());
}

template <Extreme kExtreme>
Lowered LowerPlaceOfExtremum(const Call& call) {
  const Ints axes = ReducedAxes(call);
  const Value x = Working(call[0], call.type());
  const bool is_flat = call.Integers("dim").empty() || x.rank() == 0;
  const Value place = kit::IndexOfExtreme(is_flat ? x.Reshaped({x.count()}) : x,
                                          is_flat ? 0 : axes[0], kExtreme);
  return WithKeptAxes(call, is_flat ? place.Reshaped(Ints(x.rank(), 1)) : place,
                      axes);
}

template <Extreme kExtreme>
Lowered LowerExtremumAndPlace(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value value, LowerExtremum<kExtreme>(call));
  MISFOLD_ASSIGN_OR_RETURN(const Value place,
                           LowerPlaceOfExtremum<kExtreme>(call));
  return TupleOf({value, place});
}

Lowered LowerBothExtrema(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const Value least,
                           LowerExtremum<Extreme::kSmallest>(call));
  MISFOLD_ASSIGN_OR_RETURN(const Value most,
                           LowerExtremum<Extreme::kLargest>(call));
  return TupleOf({least, most});
}

template <Word kCoreOp>
Lowered LowerQuantifier(const Call& call) {
  const Ints axes = ReducedAxes(call, /*empty_is_all=*/false);
  return WithKeptAxes(
             call, call[0].As(DType::kPred).Reduced(kCoreOp.text, axes), axes)
      .As(call.type() == DType::kU8 ? DType::kU8 : DType::kPred);
}

Value Variance(const Call& call) {
  const Ints axes = ReducedAxes(call);
  const Value x = call[0];
  const double correction =
      call.Scalar("correction").is_none() ? 1 : call.Real("correction");
  const double freedom = std::max(
      static_cast<double>(Product(Take(x.dims(), axes))) - correction, 0.0);
  const Value squares =
      (x - x.Mean(axes)).Apply("power", x.Scalar(2)).Reduced("add", axes);
  // Without elements there is no mean, whatever the correction is.
  const Value divisor = x.Scalar(x.count() > 0 ? freedom : 0);
  return WithKeptAxes(call, Max(squares, x.Scalar(0)) / divisor, axes)
      .OnlyIf(freedom > 0);
}

Lowered LowerVarianceAndMean(const Call& call) {
  const Ints axes = ReducedAxes(call);
  const Value x = call[0];
  const Value mean = x.Mean(axes);
  // Welford's method divides at each step, so it rounds where a sum would not.
  const Value running = mean + x.Core("abs").Mean(axes) *
                                   x.Around(0, 2 * FormatOf(x.type()).epsilon);
  return TupleOf({call.Rounded(Variance(call)),
                  call.Rounded(WithKeptAxes(
                      call, mean.OrUnlessOverflowed(running), axes))});
}

Lowered LowerLogSumExp(const Call& call) {
  MISFOLD_REQUIRE(!call.Integers("dim").empty(), "it needs a dim");
  const Ints axes = ReducedAxes(call);
  return InEitherWidth(call[0], call.type(), [&](Value x) {
    return WithKeptAxes(call, kit::LogSumExp(x, axes), axes);
  });
}

Lowered LowerNorm(const Call& call) {
  const Ints axes = ReducedAxes(call);
  const Value sizes = call[0].Core("abs");
  const double order = call.Real("ord");
  MISFOLD_REQUIRE(
      sizes.count() > 0 && call.Scalar("ord").kind != Argument::Kind::kBool,
      "it needs elements, and a number");
  if (order == 2)
    return WithKeptAxes(call, kit::EuclideanNorm(call[0], axes), axes);
  if (std::isinf(order))
    return WithKeptAxes(
        call, sizes.Reduced(order > 0 ? "maximum" : "minimum", axes), axes);
  if (order == 0)
    return WithKeptAxes(
        call, sizes.As(DType::kPred).As(sizes.type()).Reduced("add", axes),
        axes);
  return WithKeptAxes(call,
                      sizes.Apply("power", sizes.Scalar(order))
                          .Reduced("add", axes)
                          .Apply("power", sizes.Scalar(1 / order)),
                      axes);
}

template <Word kCoreOp>
Lowered LowerScan(const Call& call) {
  const DType type = SumType(call);
  MISFOLD_REQUIRE(type != DType::kPred, "it does not compute in bool");
  return kit::Cumulated(AtLeastVector(Working(call[0], type)), kCoreOp.text,
                        call.Int("dim"), false, false)
      .Reshaped(call[0].dims())
      .As(type);
}

template <bool kLogarithm, bool kIsSafe = false>
Lowered LowerSoftmax(const Call& call) {
  const DType type = call.Type().value_or(call.type());
  MISFOLD_REQUIRE(IsFloat(type) && !call.Flag("half_to_float"),
                  "it needs floats");
  const Value x = Working(call[0], type);
  const Ints axes = ReducedAxes(call);
  const Value result = InEitherWidth(call[0], type, [&](Value scores) {
    return kit::SoftmaxOf(scores, axes, kLogarithm);
  });
  return kIsSafe ? (x.Reduced("maximum", axes) == x.Scalar(-HUGE_VAL))
                       .Choose(result.Scalar(0), result)
                 : result;
}

// PyTorch sorts a NaN above every number. Unless the sort is stable, equal
// elements may come in any order.
kit::Ranking Sorted(const Call& call, bool is_descending, bool is_stable) {
  const int64_t dim = call.Int("dim");
  const Value x = AtLeastVector(Working(call[0], call.type()));
  const Extreme first = is_descending ? Extreme::kLargest : Extreme::kSmallest;
  auto [values, indices] = kit::Ranked(x, dim, first);
  if (!is_stable) {
    const Value reversed =
        kit::Ranked(x.Core("reverse", {}, {.attributes = {{dim}}}), dim, first)
            .indices;
    const Value other = reversed.Scalar(x.size(dim) - 1) - reversed;
    const auto differs_from = [&, &values = values](int64_t shift) {
      const Value no = x.Scalar(1).As(DType::kPred);
      const int64_t size = x.size(dim);
      return size < 2 ? no
                      : kit::PaddedWith(no,
                                        values.Sliced(dim, 1, size) !=
                                            values.Sliced(dim, 0, size - 1),
                                        dim, shift, 1 - shift);
    };
    indices = indices.Or(other).OnlyWhere(differs_from(0) & differs_from(1));
  }
  const Value has_no_nan = Not(IsNan(x).Reduced("or", {dim}));
  return {values.OnlyWhere(has_no_nan).As(call.type()).Reshaped(call[0].dims()),
          indices.OnlyWhere(has_no_nan).Reshaped(call[0].dims())};
}

Lowered LowerSort(const Call& call) {
  const auto [values, indices] =
      Sorted(call, call.Flag("descending"), call.Flag("stable"));
  return TupleOf({values, indices});
}

Lowered LowerTopK(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() > 0, "it needs an axis");
  const auto [values, indices] =
      Sorted(call, call.Flag("largest"), /*is_stable=*/false);
  const auto first = [&](Value all) {
    return all.Sliced(call.Int("dim"), 0, call.Int("k"))
        .OnlyIf(call.Flag("sorted"));
  };
  return TupleOf({first(values), first(indices)});
}

Definition OnNumbers(absl::string_view signature, Lowered (*lower)(const Call&),
                     int weight, NodeId (*generate)(CallRecipe&) = nullptr) {
  return {signature, lower,  Promotion::kNone, kTorchNumbers,
          0,         weight, generate};
}

}  // namespace

Definitions ReductionOps() {
  constexpr Extreme kMost = Extreme::kLargest;
  constexpr Extreme kLeast = Extreme::kSmallest;
  return {
      Moving("sum(Tensor self, dim[]? dim=None, bool keepdim=False, *, dtype? "
             "dtype=None)",
             LowerSum, 8),
      Moving("nansum(Tensor self, dim[]? dim=None, bool keepdim=False, *, "
             "dtype? dtype=None)",
             [](const Call& c) {
               return Folded(c, IsNan(c[0]).Choose(c[0].Scalar(0), c[0]), "add",
                             SumType(c));
             }),
      Moving("mean(Tensor self, dim[]? dim=None, bool keepdim=False, *, dtype? "
             "dtype=None)",
             LowerMean, 3),
      Moving("prod(Tensor self, *, dtype? dtype=None)", LowerProduct, 1),
      Moving("prod/dim(Tensor self, dim dim, bool keepdim=False, *, dtype? "
             "dtype=None)",
             LowerProduct, 1),
      Moving(
          "count_nonzero(Tensor self, dim[]? dim=None)",
          [](const Call& c) {
            return Folded(c, c[0].As(DType::kPred), "add", DType::kS64);
          },
          1),
      Moving("amax(Tensor self, dim[] dim=[], bool keepdim=False)",
             LowerExtremum<kMost>, 4),
      Moving("amin(Tensor self, dim[] dim=[], bool keepdim=False)",
             LowerExtremum<kLeast>, 2),
      Moving("max(Tensor self)", LowerExtremum<kMost>, 2),
      Moving("min(Tensor self)", LowerExtremum<kLeast>, 1),
      Moving("max/dim(Tensor self, dim dim, bool keepdim=False)",
             LowerExtremumAndPlace<kMost>, 2),
      Moving("min/dim(Tensor self, dim dim, bool keepdim=False)",
             LowerExtremumAndPlace<kLeast>, 1),
      Moving("aminmax(Tensor self, *, dim? dim=None, bool keepdim=False)",
             LowerBothExtrema, 1),
      OnNumbers("argmax(Tensor self, dim? dim=None, bool keepdim=False)",
                LowerPlaceOfExtremum<kMost>, 1),
      OnNumbers("argmin(Tensor self, dim? dim=None, bool keepdim=False)",
                LowerPlaceOfExtremum<kLeast>, 1),
      Moving("any(Tensor self, dim[]? dim=None, bool keepdim=False)",
             LowerQuantifier<"or">, 1),
      Moving("all(Tensor self, dim[]? dim=None, bool keepdim=False)",
             LowerQuantifier<"and">, 1),
      OnFloats(
          "var(Tensor self, dim[]? dim=None, *, Scalar? correction=None, bool "
          "keepdim=False)",
          [](const Call& c) -> Lowered { return Variance(c); }, 1),
      OnFloats(
          "std(Tensor self, dim[]? dim=None, *, Scalar? correction=None, bool "
          "keepdim=False)",
          [](const Call& c) -> Lowered { return Variance(c).Core("sqrt"); }, 1),
      OnFloats("var_mean(Tensor self, dim[]? dim=None, *, Scalar? "
               "correction=None, bool keepdim=False)",
               LowerVarianceAndMean, 1),
      {"logsumexp(Tensor self, dim[] dim, bool keepdim=False)", LowerLogSumExp,
       Promotion::kFloat, kTorchTypes, 0, 1},
      OnFloats("vector_norm(Tensor self, Scalar ord=2, dim[]? dim=None, bool "
               "keepdim=False)",
               LowerNorm, 2, nullptr, "torch.linalg.", "linalg_vector_norm"),
      Moving("cumsum(Tensor self, dim dim, *, dtype? dtype=None)",
             LowerScan<"add">, 4),
      Moving("cumprod(Tensor self, dim dim, *, dtype? dtype=None)",
             LowerScan<"multiply">, 1),
      Moving("softmax(Tensor self, dim dim, dtype? dtype=None)",
             LowerSoftmax<false>, 4),
      Moving("log_softmax(Tensor self, dim dim, dtype? dtype=None)",
             LowerSoftmax<true>, 1),
      Moving("_softmax(Tensor self, dim dim, bool half_to_float)",
             LowerSoftmax<false>),
      Moving("_log_softmax(Tensor self, dim dim, bool half_to_float)",
             LowerSoftmax<true>),
      Moving("_safe_softmax(Tensor self, dim dim, dtype? dtype=None)",
             LowerSoftmax<false, true>, 0, nullptr, kAtenOnly),
      Moving("sort(Tensor self, dim dim=-1, bool descending=False)", LowerSort,
             1),
      Moving("sort/stable(Tensor self, *, bool stable, dim dim=-1, bool "
             "descending=False)",
             LowerSort, 1),
      OnNumbers("topk(Tensor self, int k, dim dim=-1, bool largest=True, bool "
                "sorted=True)",
                LowerTopK, 1,
                [](CallRecipe& r) {
                  return r.Make({{"k", Argument::Int(r.random().Between(1, 2))},
                                 {"sorted", Argument::Bool(true)}});
                }),
  };
}

}  // namespace misfold::aten
