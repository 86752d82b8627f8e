// The backward ops of activations, softmax and normalizations. That of a linear
// op stands beside its forward op.

#include <numbers>

#include "dialects/aten/ops/families.h"
#include "ops/kit/activations.h"

namespace misfold::aten {
namespace {

Value OneMinus(Value x) { return x.Scalar(1) - x; }

// Scalar and vector kernels differ in the side that a NaN takes.
Value ZeroWhere(Value is_flat, Value dy, Value x) {
  return is_flat.Choose(dy.Scalar(0), dy).SpecialWith(x);
}

Lowered LowerGeluGradient(const Call& call) {
  const Value x = call[1];
  if (call.Choice("approximate") != "tanh") {
    const Value density = (x * x * -0.5).Core("exponential") *
                          (std::numbers::inv_sqrtpi / std::numbers::sqrt2);
    return call[0] * (((x * (1 / std::numbers::sqrt2)).Core("erf") + 1) * 0.5 +
                      x * density);
  }
  constexpr double kCubic = 0.044715;
  const double scale = std::sqrt(2 / std::numbers::pi);
  const Value t = kit::TanhOf((x + x * x * x * kCubic) * scale);
  return call[0] * ((t + 1) * 0.5 + x * 0.5 * OneMinus(t * t) *
                                        ((x * x * (3 * kCubic) + 1) * scale));
}

Lowered LowerMishGradient(const Call& call) {
  const Value x = call[1];
  const Value t = kit::TanhOf(kit::SoftplusOf(x));
  return call[0] * (t + x * kit::SigmoidOf(x) * OneMinus(t * t));
}

Lowered LowerEluGradient(const Call& call) {
  const Value x = call.Get("self_or_result");
  const Value limit = call.Get("alpha") * call.Get("scale");
  const Value rate = call.Get("input_scale");
  const Value curve = call.Flag("is_result")
                          ? x + limit
                          : limit * (x * rate).Core("exponential");
  return (x <= 0)
      .Choose(call[0] * rate * curve, call[0] * call.Get("scale"))
      .SpecialWith(x);
}

Lowered LowerHardswishGradient(const Call& call) {
  const Value x = call[1];
  return ZeroWhere(
      x <= -3, (x < 3).Choose(call[0] * (x / x.Scalar(3) + 0.5), call[0]), x);
}

Lowered LowerSoftplusGradient(const Call& call) {
  const Value scaled = call[1] * call[2];
  const Value power = scaled.Core("exponential");
  return (scaled > call[3])
      .Choose(call[0],
              (call[0] * kit::SigmoidOf(scaled)).SpecialWith(call[0] * power));
}

Lowered LowerGluGradient(const Call& call) {
  const int64_t dim = call.Int("dim");
  const int64_t size = call[1].size(dim);
  const Value gate = kit::SigmoidOf(call[1].Sliced(dim, size / 2, size));
  MISFOLD_REQUIRE(gate.dims() == call[0].dims(),
                  "its gradient does not suit the result");
  return kit::Joined({call[0] * gate, call[0] * OneMinus(gate) * gate *
                                          call[1].Sliced(dim, 0, size / 2)},
                     dim);
}

Lowered LowerShrinkGradient(const Call& call) {
  return ZeroWhere(call[1].Core("abs") <= call[2], call[0], call[1]);
}

Lowered LowerLogitGradient(const Call& call) {
  const Value x = call[1];
  const Value inside = call[0] / (x * OneMinus(x));
  if (call.Scalar("eps").is_none() || call.Real("eps") < 0)
    return ((x < 0) | (x > 1)).Choose(x.Scalar(std::nan("")), inside);
  return ZeroWhere((x < call[2]) | (x > OneMinus(call[2])), inside, x);
}

template <bool kIsLogarithm>
Lowered LowerSoftmaxGradient(const Call& call) {
  MISFOLD_REQUIRE(
      call[0].dims() == call[1].dims() && call.Type() == call.type(),
      "its gradient does not suit the result");
  const Value dy = AtLeastVector(call[0]);
  const Value y = AtLeastVector(call[1]);
  const Ints axes = {call.Int("dim")};
  const Value dx = kIsLogarithm
                       ? dy - y.Core("exponential") * dy.Reduced("add", axes)
                       : y * (dy - (dy * y).Reduced("add", axes));
  return dx.Reshaped(call[0].dims());
}

// A normalization, with all of its arrays broadcast to the input's rank.
struct Normalization {
  Value dy;
  Value x;
  Value mean;
  Value inverse_deviation;
  // May be absent.
  Value weight;
  // Those that the statistics were taken over. Empty if they were given.
  Ints axes;
  // Those that share a weight.
  Ints shared_axes;
};

// The gradients of the input, the weight and the bias. Kernels multiply the
// formulas out, and then lose digits where the mean is far from zero.
Value NormalizationGradients(const Call& call, const Normalization& n,
                             const Ints& weight_dims) {
  const Value centred = n.x - n.mean;
  const Value normalized = centred * n.inverse_deviation;
  const Value scaled = n.weight ? n.dy * n.weight : n.dy;
  Value dx = scaled * n.inverse_deviation;
  if (!n.axes.empty()) {
    const Value cube =
        n.inverse_deviation * n.inverse_deviation * n.inverse_deviation;
    const Value average = scaled.Mean(n.axes);
    const Value slope = (average * n.mean - (scaled * n.x).Mean(n.axes)) * cube;
    dx = ((scaled - average - normalized * (scaled * normalized).Mean(n.axes)) *
          n.inverse_deviation)
             .OrUnlessOverflowed(dx + slope * n.x - slope * n.mean -
                                 average * n.inverse_deviation);
  }
  const Value given = call.Get("weight");
  const auto summed = [&](Value terms) {
    return terms.Reduced("add", n.shared_axes)
        .Reshaped(weight_dims)
        .As(given ? given.type() : call.type());
  };
  const Value apart =
      n.dy * n.x * n.inverse_deviation - n.dy * n.mean * n.inverse_deviation;
  return TupleOf({call.Rounded(dx.Reshaped(call[0].dims())),
                  summed((n.dy * normalized).OrUnlessOverflowed(apart)),
                  summed(n.dy)});
}

// Under autocast, statistics and weights are wider than the input.
Value Statistic(const Call& call, absl::string_view name, const Ints& dims) {
  const Value given = call.Get(name);
  return given ? given.As(call.working_type()).Reshaped(dims) : given;
}

absl::Status CheckGradient(const Call& call, int least_rank) {
  MISFOLD_REQUIRE(call[0].dims() == call[1].dims() &&
                      call[0].rank() >= least_rank && call[0].count() > 0,
                  "its gradient does not suit the input");
  return absl::OkStatus();
}

Lowered LowerLayerNormGradient(const Call& call) {
  const Ints& sizes = call.Integers("normalized_shape");
  MISFOLD_RETURN_IF_ERROR(CheckGradient(call, static_cast<int>(sizes.size())));
  const Value x = call[1];
  const Ints rows = Sequence(x.rank() - std::ssize(sizes));
  const Ints kept = Concat(Take(x.dims(), rows), Ints(sizes.size(), 1));
  return NormalizationGradients(
      call,
      {call[0], x, Statistic(call, "mean", kept), Statistic(call, "rstd", kept),
       Statistic(call, "weight", sizes), OtherAxes(x.rank(), rows), rows},
      sizes);
}

Lowered LowerGroupNormGradient(const Call& call) {
  MISFOLD_RETURN_IF_ERROR(CheckGradient(call, 2));
  const Value x = call[1];
  const int64_t groups = call.Int("group");
  MISFOLD_REQUIRE(groups > 0 && x.size(1) % groups == 0,
                  "group must divide the channels");
  const Ints dims = {x.size(0), groups, x.size(1) / groups,
                     x.count() / x.size(0) / x.size(1)};
  const Ints kept = {x.size(0), groups, 1, 1};
  return NormalizationGradients(
      call,
      {call[0].Reshaped(dims), x.Reshaped(dims), Statistic(call, "mean", kept),
       Statistic(call, "rstd", kept),
       Statistic(call, "weight", {groups, dims[2], 1}), Ints{2, 3}, Ints{0, 3}},
      {x.size(1)});
}

Lowered LowerBatchNormGradient(const Call& call) {
  MISFOLD_RETURN_IF_ERROR(CheckGradient(call, 2));
  const Value x = call[1];
  Ints kept(x.rank(), 1);
  kept[1] = x.size(1);
  const Ints others = OtherAxes(x.rank(), {1});
  const bool trains = call.Flag("train");
  const Value mean =
      Statistic(call, trains ? "save_mean" : "running_mean", kept);
  const Value spread =
      Statistic(call, trains ? "save_invstd" : "running_var", kept);
  MISFOLD_REQUIRE(mean && spread, "it needs its statistics");
  return NormalizationGradients(
      call,
      {call[0], x, mean,
       trains ? spread : (spread + call.Real("eps")).Core("rsqrt"),
       Statistic(call, "weight", kept), trains ? others : Ints(), others},
      {x.size(1)});
}

}  // namespace

Definitions GradientOps() {
  return {
      Backward("threshold_backward(Tensor grad_output, Tensor self, Scalar "
               "threshold)",
               [](const Call& c) -> Lowered {
                 return ZeroWhere(c[1] <= c[2], c[0], c[1]);
               }),
      Backward("sigmoid_backward(Tensor grad_output, Tensor output)",
               [](const Call& c) -> Lowered {
                 return c[0] * OneMinus(c[1]) * c[1];
               }),
      Backward("tanh_backward(Tensor grad_output, Tensor output)",
               [](const Call& c) -> Lowered {
                 return c[0] * OneMinus(c[1] * c[1]);
               }),
      Backward("gelu_backward(Tensor grad_output, Tensor self, *, none|tanh "
               "approximate=none)",
               LowerGeluGradient),
      Backward("silu_backward(Tensor grad_output, Tensor self)",
               [](const Call& c) -> Lowered {
                 const Value gate = kit::SigmoidOf(c[1]);
                 return c[0] * gate * (c[1] * OneMinus(gate) + 1);
               }),
      Backward("mish_backward(Tensor grad_output, Tensor self)",
               LowerMishGradient),
      Backward("elu_backward(Tensor grad_output, Scalar alpha, Scalar scale, "
               "Scalar input_scale, bool is_result, Tensor self_or_result)",
               LowerEluGradient),
      Backward("hardtanh_backward(Tensor grad_output, Tensor self, Scalar "
               "min_val, Scalar max_val)",
               [](const Call& c) -> Lowered {
                 return ZeroWhere((c[1] <= c[2]) | (c[1] >= c[3]), c[0], c[1]);
               }),
      Backward("hardswish_backward(Tensor grad_output, Tensor self)",
               LowerHardswishGradient),
      Backward("hardsigmoid_backward(Tensor grad_output, Tensor self)",
               [](const Call& c) -> Lowered {
                 // The eager kernel has its sixth as an f32 in every type.
                 const Value sixth =
                     c[0].Scalar(1.0 / 6).Or(c[0].Scalar(1.0F / 6));
                 return ZeroWhere(c[1].Core("abs") >= 3, c[0] * sixth, c[1]);
               }),
      Backward("leaky_relu_backward(Tensor grad_output, Tensor self, Scalar "
               "negative_slope, bool self_is_result)",
               [](const Call& c) -> Lowered {
                 return (c[1] > 0).Choose(c[0], c[0] * c[2]).SpecialWith(c[1]);
               }),
      Backward("softplus_backward(Tensor grad_output, Tensor self, Scalar "
               "beta, Scalar threshold)",
               LowerSoftplusGradient),
      Backward("glu_backward(Tensor grad_output, Tensor self, dim dim)",
               LowerGluGradient),
      Backward(
          "hardshrink_backward(Tensor grad_out, Tensor self, Scalar lambd)",
          LowerShrinkGradient),
      Backward(
          "softshrink_backward(Tensor grad_output, Tensor self, Scalar lambd)",
          LowerShrinkGradient),
      Backward(
          "logit_backward(Tensor grad_output, Tensor self, Scalar? eps=None)",
          Without16Bits<LowerLogitGradient>),
      Backward("_softmax_backward_data(Tensor grad_output, Tensor output, dim "
               "dim, dtype dtype)",
               LowerSoftmaxGradient<false>),
      Backward("_log_softmax_backward_data(Tensor grad_output, Tensor output, "
               "dim dim, dtype dtype)",
               LowerSoftmaxGradient<true>),
      Backward("native_layer_norm_backward(Tensor grad_out, Tensor input, "
               "size[] normalized_shape, Index mean, Index rstd, Index? "
               "weight, Index? bias, bool[] output_mask)",
               LowerLayerNormGradient),
      Backward("native_group_norm_backward(Tensor grad_out, Tensor input, "
               "Index mean, Index rstd, Index? weight, int N, int C, int HxW, "
               "int group, bool[] output_mask)",
               LowerGroupNormGradient),
      Backward("native_batch_norm_backward(Tensor grad_out, Tensor input, "
               "Index? weight, Index? running_mean, Index? running_var, Index? "
               "save_mean, Index? save_invstd, bool train, Scalar eps, bool[] "
               "output_mask)",
               LowerBatchNormGradient),
      // Tells reports what a result of a recorded program is.
      Moving("gradient(Tensor self, str of)", kit::LowerWith<kit::Itself>, 0,
             nullptr, "misfold."),
  };
}

}  // namespace misfold::aten
