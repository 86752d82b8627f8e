// Loss functions, as ATen spells them. A `reduction` is 0 for none, 1 for the
// mean and 2 for the sum.

#include "dialects/aten/ops/families.h"
#include "ops/kit/activations.h"
#include "ops/kit/indices.h"
#include "ops/kit/normalization.h"

namespace misfold::aten {
namespace {

enum Reduction { kNoReduction, kMeanReduction, kSumReduction };

Value Total(Value x) {
  return x.Reduced("add", Sequence(x.rank())).Reshaped({});
}

// The mean divides by the sum of `weights`, or else by the number of losses.
Lowered ReducedLoss(const Call& call, Value losses, Value weights) {
  const int64_t reduction = call.Int("reduction");
  MISFOLD_REQUIRE(reduction >= kNoReduction && reduction <= kSumReduction,
                  "its reduction must be 0, 1 or 2");
  MISFOLD_REQUIRE(!losses || losses.count() > 0, "its input is empty");
  if (reduction == kNoReduction) return losses;
  if (reduction == kSumReduction) return Total(losses);
  return Total(losses) /
         (weights ? Total(weights)
                  : losses.Scalar(static_cast<double>(losses.count())));
}

template <Value (*kLoss)(const Call&, Value difference)>
Lowered LowerDistance(const Call& call) {
  MISFOLD_REQUIRE(call[0].dims() == call[1].dims(),
                  "its input and target must have one shape");
  return ReducedLoss(call, kLoss(call, call[0] - call[1]), call.none());
}

Value SquaredLoss(const Call& /*call*/, Value d) { return d * d; }
Value AbsoluteLoss(const Call& /*call*/, Value d) { return d.Core("abs"); }

Value SmoothLoss(const Call& call, Value d) {
  const double beta = call.Real("beta");
  MISFOLD_ENSURE(d, beta >= 0 && std::isfinite(beta),
                 "beta must not be negative");
  const Value size = d.Core("abs");
  return beta == 0
             ? size
             : (size < beta)
                   .Choose(d * d * 0.5 / d.Scalar(beta), size + -beta / 2);
}

Value HuberLoss(const Call& call, Value d) {
  const double delta = call.Real("delta");
  MISFOLD_ENSURE(d, delta > 0 && std::isfinite(delta),
                 "delta must be positive");
  const Value size = d.Core("abs");
  return (size < delta).Choose(d * d * 0.5, (size + -delta / 2) * delta);
}

template <Value (*kSlope)(const Call&, Value difference)>
Lowered LowerDistanceGradient(const Call& call) {
  const Value slope = kSlope(call, call[1] - call[2]);
  MISFOLD_REQUIRE(call[1].dims() == call[2].dims() && call[1].count() > 0,
                  "its input and target must have one shape");
  const Value dx = call[0].BroadcastTo(call[1].dims()) * slope;
  return call.Int("reduction") == kMeanReduction
             ? dx / dx.Scalar(static_cast<double>(dx.count()))
             : dx;
}

Value SquaredSlope(const Call& /*call*/, Value d) { return d * 2; }

Value SmoothSlope(const Call& call, Value d) {
  const double beta = call.Real("beta");
  // Scalar and vector kernels differ at the corner.
  return beta == 0 ? d.Core("sign").OnlyWhere(d != 0)
                   : kit::Clipped(d / d.Scalar(beta), -1, 1).SpecialWith(d);
}

Value HuberSlope(const Call& call, Value d) {
  return kit::Clipped(d, -call.Real("delta"), call.Real("delta"));
}

Lowered LowerBinaryEntropyOfLogits(const Call& call) {
  const Value x = call[0];
  const Value target = call[1];
  MISFOLD_REQUIRE(x.dims() == target.dims(),
                  "its input and target must have one shape");
  Value surprise = kit::SoftplusOf(x.Core("negate"));
  if (const Value boost = call.Get("pos_weight"))
    surprise = surprise * ((boost.BroadcastTo(x.dims()) + -1) * target + 1);
  Value losses = (x.Scalar(1) - target) * x + surprise;
  if (const Value weight = call.Get("weight"))
    losses = losses * weight.BroadcastTo(x.dims());
  return ReducedLoss(call, losses, call.none());
}

// A target of zero adds nothing, and a negative one has no logarithm.
Lowered LowerDivergence(const Call& call) {
  const Value x = call[0];
  const Value target = call[1];
  MISFOLD_REQUIRE(x.dims() == target.dims(),
                  "its input and target must have one shape");
  if (call.Flag("log_target"))
    return ReducedLoss(call, target.Core("exponential") * (target - x),
                       call.none());
  const Value logarithm = (target == 0).Choose(x.Scalar(1), target).Core("log");
  return ReducedLoss(call, target * logarithm - target * x, call.none());
}

// The loss of each sample, and the weight that it has in a mean.
struct SampleLosses {
  Value losses;
  Value weights;
};

// `scores` are logarithms of probabilities, with the classes on axis 1.
absl::StatusOr<SampleLosses> LossesOfClasses(const Call& call,
                                             bool normalizes) {
  const int axis = call[0].rank() == 1 ? 0 : 1;
  const Value target = call[1];
  const Value weight = call.Get("weight");
  const int64_t classes = call[0].size(axis);
  MISFOLD_REQUIRE(call[0].rank() > 0 && call[0].count() > 0 &&
                      target.type() == DType::kS64 &&
                      target.dims() == Take(call[0].dims(),
                                            OtherAxes(call[0].rank(), {axis})),
                  "it needs an index of int64 for each sample");
  MISFOLD_REQUIRE(!weight || weight.dims() == Ints{classes},
                  "it needs a weight for each class");
  const Value scores =
      normalizes ? kit::SoftmaxOf(call[0], {axis}, true) : call[0];
  const Value counts = target != static_cast<double>(call.Int("ignore_index"));
  const Value index = kit::CheckedIndices(
      counts.Choose(target, target.Scalar(0)), classes, /*from_end=*/false);
  const Value weighted =
      weight ? scores * weight.Along(axis, scores.rank()) : scores;
  MISFOLD_ASSIGN_OR_RETURN(
      Value picked,
      kit::GatheredElements(weighted, kit::WithNewAxes(index, {axis}), axis));
  const double smoothing = normalizes ? call.Real("label_smoothing") : 0;
  MISFOLD_REQUIRE(smoothing >= 0 && smoothing <= 1,
                  "label_smoothing must be from 0 to 1");
  if (smoothing > 0)
    picked = picked * (1 - smoothing) + weighted.Mean({axis}) * smoothing;
  const Value zero = scores.Scalar(0);
  return SampleLosses{
      counts.Choose(kit::WithoutAxes(picked, {axis}).Core("negate"), zero),
      counts.Choose(weight ? weight.Taken(0, index) : scores.Scalar(1), zero)};
}

template <bool kNormalizes>
Lowered LowerClassLoss(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const SampleLosses samples,
                           LossesOfClasses(call, kNormalizes));
  return ReducedLoss(call, samples.losses, samples.weights);
}

// The second result is the sum of the weights, if there is a reduction.
Lowered LowerClassLossAndWeight(const Call& call) {
  MISFOLD_ASSIGN_OR_RETURN(const SampleLosses samples,
                           LossesOfClasses(call, false));
  MISFOLD_ASSIGN_OR_RETURN(const Value loss,
                           ReducedLoss(call, samples.losses, samples.weights));
  const bool is_summed =
      call.Int("reduction") != kNoReduction || call[0].rank() == 1;
  return TupleOf(
      {call.Rounded(loss),
       call.Rounded(is_summed ? Total(samples.weights) : call[0].Scalar(0))});
}

// A sample that is ignored gets zero, even if no other has a weight.
Lowered LowerClassLossGradient(const Call& call) {
  const Value x = call[0].Scalar(0).BroadcastTo(call[1].dims());
  MISFOLD_ASSIGN_OR_RETURN(const SampleLosses samples,
                           LossesOfClasses(call.ForwardOn(x), false));
  const Value dy = call.Int("reduction") == kMeanReduction
                       ? call[0] / call.Get("total_weight")
                       : call[0];
  MISFOLD_ASSIGN_OR_RETURN(
      const Value dx,
      kit::Adjoint(x, samples.losses, dy.BroadcastTo(samples.losses.dims())));
  return dx.SpecialWith(call.Get("weight") ? Total(call.Get("weight")) : dx);
}

Argument SomeReduction(CallRecipe& r) {
  return Argument::Int(r.random().Between(kNoReduction, kSumReduction));
}

NodeId GenerateLoss(CallRecipe& r) {
  const auto maybe_weights = [&] {
    return r.Percent(40) ? r.Broadcasting(r.dims()) : Argument();
  };
  const Argument width = Argument::Float(r.random().Pick({1.0, 0.5, 2.0}));
  return r.Make({{"target", r.Tensor(r.dims())},
                 {"weight", maybe_weights()},
                 {"pos_weight", maybe_weights()},
                 {"reduction", SomeReduction(r)},
                 {"beta", width},
                 {"delta", width}});
}

NodeId GenerateClassLoss(CallRecipe& r) {
  if (r.rank() == 0) return kNoNode;
  const int axis = r.rank() == 1 ? 0 : 1;
  const int64_t classes = r.dims()[axis];
  return r.Make(
      {{"target",
        r.Index(Take(r.dims(), OtherAxes(r.rank(), {axis})), classes)},
       {"weight", r.Percent(40) ? r.Tensor({classes}) : Argument()},
       {"reduction", SomeReduction(r)},
       {"ignore_index", Argument::Int(r.random().Pick({-100, -100, 0, 1}))},
       {"label_smoothing",
        Argument::Float(r.random().Pick({0.0, 0.0, 0.25, 0.1}))}});
}

// Their kernels round each step to a 16-bit type, and the lowerings do not.
Definition Loss(absl::string_view signature, Lowered (*lower)(const Call&),
                NodeId (*generate)(CallRecipe&), int properties = 0) {
  return {signature,
          lower,
          Promotion::kSame,
          Only(DType::kF32) | Only(DType::kF64),
          properties | kAnyLayout,
          generate != nullptr ? 1 : 0,
          generate,
          kAtenOnly};
}

}  // namespace

Definitions LossOps() {
  return {
      Loss("mse_loss(Tensor self, Tensor target, int reduction=1)",
           LowerDistance<SquaredLoss>, GenerateLoss),
      Loss("l1_loss(Tensor self, Tensor target, int reduction=1)",
           LowerDistance<AbsoluteLoss>, GenerateLoss),
      Loss("smooth_l1_loss(Tensor self, Tensor target, int reduction=1, Scalar "
           "beta=1.0)",
           LowerDistance<SmoothLoss>, GenerateLoss),
      Loss("huber_loss(Tensor self, Tensor target, int reduction=1, Scalar "
           "delta=1.0)",
           LowerDistance<HuberLoss>, GenerateLoss),
      Loss("binary_cross_entropy_with_logits(Tensor self, Tensor target, "
           "Tensor? "
           "weight=None, Tensor? pos_weight=None, int reduction=1)",
           LowerBinaryEntropyOfLogits, GenerateLoss),
      Loss("kl_div(Tensor self, Tensor target, int reduction=1, *, bool "
           "log_target=False)",
           LowerDivergence, GenerateLoss),
      Loss("nll_loss_nd(Tensor self, Index target, Tensor? weight=None, int "
           "reduction=1, int ignore_index=-100)",
           LowerClassLoss<false>, GenerateClassLoss, kMayStop),
      Loss("cross_entropy_loss(Tensor self, Index target, Tensor? weight=None, "
           "int "
           "reduction=1, int ignore_index=-100, Scalar label_smoothing=0.0)",
           LowerClassLoss<true>, GenerateClassLoss, kMayStop),
      Loss("nll_loss_forward(Tensor self, Index target, Tensor? weight, int "
           "reduction, int ignore_index)",
           LowerClassLossAndWeight, nullptr, kMayStop),
      Loss("nll_loss2d_forward(Tensor self, Index target, Tensor? weight, int "
           "reduction, int ignore_index)",
           LowerClassLossAndWeight, nullptr, kMayStop),
      Loss("mse_loss_backward(Tensor grad_output, Tensor self, Tensor target, "
           "int reduction)",
           LowerDistanceGradient<SquaredSlope>, nullptr),
      Loss("smooth_l1_loss_backward(Tensor grad_output, Tensor self, Tensor "
           "target, int reduction, Scalar beta)",
           LowerDistanceGradient<SmoothSlope>, nullptr),
      Loss("huber_loss_backward(Tensor grad_output, Tensor self, Tensor "
           "target, int reduction, Scalar delta)",
           LowerDistanceGradient<HuberSlope>, nullptr),
      Loss("nll_loss_backward(Tensor grad_output, Tensor self, Index target, "
           "Tensor? weight, int reduction, int ignore_index, Tensor "
           "total_weight)",
           LowerClassLossGradient, nullptr, kMayStop),
      Loss("nll_loss2d_backward(Tensor grad_output, Tensor self, Index target, "
           "Tensor? weight, int reduction, int ignore_index, Tensor "
           "total_weight)",
           LowerClassLossGradient, nullptr, kMayStop),
  };
}

}  // namespace misfold::aten
