#include "retired/stepwise.h"

#include "absl/container/flat_hash_set.h"
#include "oracle/estimate.h"
#include "support/status.h"

namespace misfold {

bool ShareInnerTensors(const Graph& original, const Graph& rewritten) {
  absl::flat_hash_set<std::string> inner;
  for (const Node& node : original.nodes) {
    if (!node.name.empty() && !node.operands.empty()) inner.insert(node.name);
  }
  for (NodeId output : Outputs(original)) inner.erase(original[output].name);
  return absl::c_any_of(rewritten.nodes, [&](const Node& node) {
    return inner.contains(node.name);
  });
}

absl::StatusOr<StepwiseComparison> CompareStepwise(const Graph& original,
                                                   const Graph& rewritten,
                                                   const Tensors& inputs,
                                                   const Budget& budget) {
  Verdict verdict =
      Estimate(original, {.stages = {{.graph = rewritten}}}, {inputs}, budget);
  MISFOLD_LIMIT(verdict.kind != Kind::kNone ||
                    !verdict.output_tallies.empty() || verdict.skipped.empty(),
                verdict.skipped);
  return StepwiseComparison{.comparison = {.kind = verdict.kind,
                                           .wrong = std::move(verdict.wrong),
                                           .tally = verdict.tally},
                            .expected = std::move(verdict.expected),
                            .actual = std::move(verdict.actual),
                            .place = std::move(verdict.message)};
}

}  // namespace misfold
