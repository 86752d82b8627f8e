// Normalizations by mean and variance.

#include "dialects/aten/ops/families.h"
#include "ops/kit/normalization.h"

namespace misfold::aten {
namespace {

absl::Status CheckWeights(const Call& call, const Ints& dims) {
  for (const char* name : {"weight", "bias"})
    MISFOLD_REQUIRE(!call.Get(name) || call.Get(name).dims() == dims, name,
                    " does not suit the input");
  MISFOLD_REQUIRE(call[0].count() > 0, "its input is empty");
  return absl::OkStatus();
}

// The result, the mean and the inverse deviation.
template <auto kNormalize>
Lowered LayerNorm(const Call& call) {
  const Value x = call[0];
  const Ints& sizes = call.Integers("normalized_shape");
  const int64_t first = x.rank() - std::ssize(sizes);
  MISFOLD_REQUIRE(first >= 0 && !sizes.empty() &&
                      Take(x.dims(), kit::AxesFrom(x, first)) == sizes,
                  "normalized_shape must end the input's shape");
  MISFOLD_RETURN_IF_ERROR(CheckWeights(call, sizes));
  const double epsilon = call.Scalar("eps").is_none()
                             ? FormatOf(x.type()).epsilon
                             : call.Real("eps");
  const auto [normalized, mean, inverse] =
      kNormalize(x, kit::AxesFrom(x, first), epsilon);
  return TupleOf({call.Rounded(kit::ScaledAndShifted(
                      normalized, call.Get("weight"), call.Get("bias"))),
                  call.Rounded(mean), call.Rounded(inverse)});
}

Lowered GroupNorm(const Call& call) {
  const Value x = call[0];
  const int64_t groups = call.Int("num_groups");
  MISFOLD_REQUIRE(x.rank() >= 2 && groups > 0 && x.size(1) % groups == 0,
                  "num_groups must divide the channels");
  MISFOLD_RETURN_IF_ERROR(CheckWeights(call, {x.size(1)}));
  const Ints rows = {x.size(0), groups};
  const auto [normalized, mean, inverse] =
      kit::Standardized(x.Reshaped(Concat(rows, {x.count() / Product(rows)})),
                        {2}, call.Real("eps"));
  const auto by_channel = [&](const char* name) {
    return call.Get(name).Along(1, x.rank());
  };
  const Value result = kit::ScaledAndShifted(
      normalized.Reshaped(x.dims()),
      call.Get("weight") ? by_channel("weight") : call.none(),
      call.Get("bias") ? by_channel("bias") : call.none());
  return TupleOf({call.Rounded(result), call.Rounded(mean.Reshaped(rows)),
                  call.Rounded(inverse.Reshaped(rows))});
}

// The result, the mean and the inverse deviation of this batch. If there are
// running statistics, their new values follow.
Value NormalizedByBatch(const Call& call) {
  const Value x = call[0];
  const Ints axes = OtherAxes(x.rank(), {1});
  const auto [normalized, mean, inverse] =
      kit::Standardized(x, axes, call.Real("eps"));
  const auto by_channel = [&](const char* name) {
    return call.Get(name) ? call.Get(name).Along(1, x.rank()) : call.none();
  };
  const auto result = [&](Value array) {
    return call.Rounded(array.Reshaped({x.size(1)}));
  };
  // Kernels fold the statistics into one scale and one shift.
  // One for 16-bit floats rounds them first.
  const auto stored = [&](Value statistic) {
    return statistic.Or(call.Rounded(statistic).As(x.type()));
  };
  const Value folded = x * stored(inverse) - stored(mean) * stored(inverse);
  std::vector<Value> results = {call.Rounded(kit::ScaledAndShifted(
                                    normalized.OrUnlessOverflowed(folded),
                                    by_channel("weight"), by_channel("bias"))),
                                result(mean), result(inverse)};
  if (!call.Get("running_mean")) return TupleOf(results);
  const int64_t samples = x.count() / x.size(1);
  const Value variance = ((x - mean) * (x - mean)).Reduced("add", axes) /
                         x.Scalar(static_cast<double>(samples - 1));
  const double momentum = call.Real("momentum");
  for (const auto& [name, now] :
       {std::pair("running_mean", mean), std::pair("running_var", variance)})
    results.push_back(
        result(by_channel(name) * (1 - momentum) + now * momentum));
  return TupleOf(results);
}

Lowered LowerFunctionalBatchNorm(const Call& call) {
  MISFOLD_REQUIRE(call[0].rank() >= 2, "its input needs channels");
  MISFOLD_RETURN_IF_ERROR(CheckWeights(call, {call[0].size(1)}));
  if (!call.Flag("training"))
    return Unsupported("misfold has it only in training mode");
  return NormalizedByBatch(call);
}

// With the running statistics, the other two results are empty.
Lowered BatchNorm(const Call& call) {
  const Value x = call[0];
  MISFOLD_REQUIRE(x.rank() >= 2, "its input needs channels");
  MISFOLD_RETURN_IF_ERROR(CheckWeights(call, {x.size(1)}));
  if (call.Flag("training") && !call.Get("running_mean") &&
      !call.Get("running_var"))
    return NormalizedByBatch(call);
  if (call.Flag("training") || !call.Get("running_mean") ||
      !call.Get("running_var"))
    return Unsupported("misfold has no form that updates its statistics");
  const auto or_else = [&](const char* name, double number) {
    return call.Get(name) ? call.Get(name)
                          : x.Scalar(number).BroadcastTo({x.size(1)});
  };
  const Value result =
      kit::BatchNormalized(x,
                           {or_else("weight", 1), or_else("bias", 0),
                            call.Get("running_mean"), call.Get("running_var")},
                           call.Real("eps"));
  const Value nothing = call.Rounded(x.Scalar(0).BroadcastTo({0}));
  return TupleOf({call.Rounded(result), nothing, nothing});
}

NodeId GenerateWeighted(CallRecipe& r, const Ints& sizes, Keywords given) {
  for (const char* name : {"weight", "bias"})
    given[name] = r.Percent(60) ? r.Tensor(sizes) : Argument();
  given["eps"] = Argument::Float(r.random().Pick({1e-5, 1e-5, 0.5}));
  return r.Make(std::move(given));
}

NodeId GenerateLayerNorm(CallRecipe& r) {
  const Ints sizes(r.dims().end() - std::min(r.rank(), r.Percent(75) ? 1 : 2),
                   r.dims().end());
  return GenerateWeighted(r, sizes,
                          {{"normalized_shape", Argument::IntList(sizes)}});
}

NodeId GenerateByChannel(CallRecipe& r) {
  if (r.rank() < 2) return kNoNode;
  const Ints sizes = {r.dims()[1]};
  if (r.schema().Find("training") != nullptr && r.Percent(40))
    return GenerateWeighted(r, sizes,
                            {{"running_mean", Argument()},
                             {"running_var", Argument()},
                             {"training", Argument::Bool(true)},
                             {"momentum", Argument::Float(0.1)}});
  const Argument variance = Argument::Of(r.draft().Constant(
      Tensor::Filled(Shape(r.type(), sizes), Element::Of(r.type(), 4))));
  return GenerateWeighted(
      r, sizes,
      {{"num_groups", Argument::Int(r.random().Between(1, 2))},
       {"running_mean", r.Tensor(sizes)},
       {"running_var", variance},
       {"training", Argument::Bool(false)},
       {"momentum", Argument::Float(0.1)}});
}

}  // namespace

Definitions NormalizationOps() {
  return {
      OnFloats("layer_norm(Tensor input, size[] normalized_shape, Tensor? "
               "weight=None, Tensor? bias=None, Scalar eps=1e-05)",
               LowerFirstOf<LayerNorm<kit::Standardized>>, 2, GenerateLayerNorm,
               kFunctional),
      OnFloats("native_layer_norm(Tensor input, size[] normalized_shape, "
               "Tensor? weight, Tensor? bias, Scalar eps)",
               LayerNorm<kit::Standardized>),
      OnFloats("rms_norm(Tensor input, size[] normalized_shape, Tensor? "
               "weight=None, Scalar? eps=None)",
               LowerFirstOf<LayerNorm<kit::RmsNormalized>>, 1,
               GenerateLayerNorm, kFunctional),
      OnFloats("group_norm(Tensor input, int num_groups, Tensor? weight=None, "
               "Tensor? bias=None, Scalar eps=1e-05)",
               LowerFirstOf<GroupNorm>, 1, GenerateByChannel),
      OnFloats("native_group_norm(Tensor input, Tensor? weight, Tensor? bias, "
               "int N, int C, int HxW, int num_groups, Scalar eps)",
               GroupNorm),
      OnFloats(
          "batch_norm(Tensor input, Tensor? running_mean, Tensor? running_var, "
          "Tensor? weight=None, Tensor? bias=None, bool training=False, Scalar "
          "momentum=0.1, Scalar eps=1e-05)",
          LowerFirstOf<BatchNorm>, 2, GenerateByChannel, kFunctional),
      OnFloats("native_batch_norm(Tensor input, Tensor? weight, Tensor? bias, "
               "Tensor? running_mean, Tensor? running_var, bool training, "
               "Scalar momentum, Scalar eps)",
               BatchNorm, 0, nullptr, kAtenOnly, "_native_batch_norm_legit"),
      OnFloats("_native_batch_norm_legit_functional(Tensor input, Tensor? "
               "weight, Tensor? bias, Tensor running_mean, Tensor running_var, "
               "bool training, Scalar momentum, Scalar eps)",
               LowerFunctionalBatchNorm, 0, nullptr, kAtenOnly),
      OnFloats("_native_batch_norm_legit_no_training(Tensor input, Tensor? "
               "weight, Tensor? bias, Tensor running_mean, Tensor running_var, "
               "Scalar momentum, Scalar eps)",
               BatchNorm, 0, nullptr, kAtenOnly),
  };
}

}  // namespace misfold::aten
