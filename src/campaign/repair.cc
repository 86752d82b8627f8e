#include "campaign/repair.h"

#include "campaign/effect.h"
#include "gen/inputs.h"
#include "gen/near_misses.h"
#include "ir/edit.h"

namespace misfold {
namespace {

// Any rewrite is right where all results are one number.
bool SaysSomething(const Tensors& outputs) {
  return absl::c_any_of(outputs, [](const Tensor& output) {
    for (int64_t i = 1; i < output.size(); ++i) {
      if (output.At(i).bits != output.At(0).bits) return true;
    }
    return output.size() == 1 && !IsAllZeros(output);
  });
}

absl::StatusOr<bool> IsRewrittenRightly(Target& target, const Graph& graph,
                                        const Options& options,
                                        const Effect& effect) {
  Random random(0);
  std::vector<Tensors> inputs = MakeInputSets(graph, 2, random);
  if (std::optional<Tensors> bound = BoundInputs(graph))
    inputs.push_back(*std::move(bound));
  Request request = {.graph = &graph, .options = options};
  if (NeedsInputs(target.info(), options)) request.inputs = inputs;
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Answer> answers,
                           target.Run({&request, 1}));
  if (!effect.Repeats(graph, answers[0])) return false;
  const Verdict verdict = JudgeByEnclosures(graph, answers[0], inputs);
  return !Fails(verdict.kind, /*strict=*/false) && verdict.skipped.empty() &&
         SaysSomething(verdict.expected);
}

}  // namespace

bool IsLongPattern(const Graph& graph) {
  constexpr int kFewestOps = 6;
  constexpr int kMostOps = 64;
  const int ops = OperationCount(graph);
  return ops >= kFewestOps && ops <= kMostOps;
}

absl::StatusOr<std::optional<Repair>> FindRepair(Target& target,
                                                 const Specimen& specimen,
                                                 const std::string& key) {
  const Answer& answer = specimen.outcome.answer;
  const std::string& pass = specimen.outcome.verdict.place.pass;
  const Effect effect(
      specimen.graph, answer,
      absl::c_linear_search(target.info().rules, pass) ? pass : "");
  for (Change& change : SingleChanges(specimen.graph)) {
    if (!key.empty() && change.key != key) continue;
    const std::optional<Graph> graph = Changed(specimen.graph, change);
    if (!graph) continue;
    MISFOLD_ASSIGN_OR_RETURN(
        const bool repairs,
        IsRewrittenRightly(target, *graph, specimen.options, effect));
    if (repairs) return Repair{std::move(change.key), std::move(change.text)};
  }
  return std::nullopt;
}

}  // namespace misfold
