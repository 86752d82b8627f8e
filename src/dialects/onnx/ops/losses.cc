// The loss functions.

#include "dialects/onnx/ops/families.h"
#include "ops/common.h"

namespace misfold::onnx_ops {
namespace {

// `logarithms` is [batch, classes, ...], and the operand 1 has a class for each
// other place.
Lowered LossOf(const Site& site, Value logarithms) {
  const Value labels = site[1];
  MISFOLD_REQUIRE(logarithms.rank() >= 2 &&
                      labels.dims() == Take(logarithms.dims(),
                                            OtherAxes(logarithms.rank(), {1})),
                  "it needs one label for each row of classes");
  const Value zero = logarithms.Scalar(0);
  const Value counts = labels.As(DType::kS64) !=
                       labels.As(DType::kS64).Scalar(site.Int("ignore_index"));
  const Value classes = CheckedIndices(counts.Choose(labels, labels.Scalar(0)),
                                       logarithms.size(1), /*from_end=*/false);
  MISFOLD_ASSIGN_OR_RETURN(
      const Value picked,
      GatheredElements(logarithms, WithNewAxes(classes, {1}), 1));
  MISFOLD_REQUIRE(!site[2] || site[2].dims() == Ints{logarithms.size(1)},
                  "it needs one weight for each class");
  const Value weights =
      counts.Choose(site[2] ? site[2].Taken(0, classes) : zero.Scalar(1), zero);
  const Value losses =
      counts.Choose(WithoutAxes(picked, {1}).Core("negate") * weights, zero);
  if (site.Choice("reduction") == "none") return losses;
  const auto total = [](Value x) {
    return x.Reduced("add", AxesFrom(x, 0)).Reshaped({});
  };
  return site.Choice("reduction") == "sum" ? total(losses)
                                           : total(losses) / total(weights);
}

Lowered LowerCrossEntropy(const Site& site) {
  MISFOLD_REQUIRE(site[0].rank() >= 2, "its scores need an axis of classes");
  const Value logarithms = SoftmaxOf(site[0], {1}, /*logarithm=*/true);
  MISFOLD_ASSIGN_OR_RETURN(const Value loss, LossOf(site, logarithms));
  return site.Results({loss, logarithms});
}

Schema Loss(absl::string_view name, decltype(Schema::lower) lower) {
  // No class has the default's number.
  return {.name = name,
          .operands = {2, 3},
          .attributes = {Choice("reduction", {"mean", "sum", "none"}),
                         Label("ignore_index", kMaxAttribute), OutputCount()},
          .since = 12,
          .lower = lower,
          .may_stop = true};
}

}  // namespace

std::vector<Schema> LossOps() {
  return {Loss("NegativeLogLikelihoodLoss",
               [](const Site& s) { return LossOf(s, s[0]); }),
          Loss("SoftmaxCrossEntropyLoss", LowerCrossEntropy)};
}

}  // namespace misfold::onnx_ops
