#include "triage/repair.h"

#include "gen/near_misses.h"
#include "inputs/inputs.h"
#include "interp/interpreter.h"
#include "ir/edit.h"
#include "triage/effect.h"

namespace misfold {
namespace {

// A change that multiplies by zero hides a wrong value, and repairs nothing.
bool EveryFloatInputMatters(const Graph& graph) {
  Random random(0);
  const Tensors inputs = MakeInputs(graph, InputStyle::kPositive, random);
  const Tensors others = MakeInputs(graph, InputStyle::kDistinct, random);
  const auto result_of = [&](const Tensors& given) {
    std::string bytes;
    for (const Tensor& output : Evaluate(graph, given).value_or(Tensors()))
      bytes += output.ToBytes();
    return bytes;
  };
  const std::string usual = result_of(inputs);
  for (size_t k = 0; k < inputs.size(); ++k) {
    if (!IsFloat(inputs[k].type()) || inputs[k].size() < 2) continue;
    Tensors varied = inputs;
    varied[k] = others[k];
    if (result_of(varied) == usual) return false;
  }
  return true;
}

absl::StatusOr<bool> IsRewrittenRightly(Target& target, const Graph& graph,
                                        const Options& options,
                                        const std::string& last_stage,
                                        const Effect& effect,
                                        bool needs_every_input) {
  Random random(0);
  std::vector<Tensors> inputs = MakeInputSets(graph, 2, random);
  if (std::optional<Tensors> bound = BoundInputs(graph))
    inputs.push_back(*std::move(bound));
  Request request = {
      .graph = &graph, .options = options, .last_stage = last_stage};
  if (last_stage.empty() && NeedsInputs(target.info(), options))
    request.inputs = inputs;
  request.wants_rules = target.info().costs.rules == 1;
  MISFOLD_ASSIGN_OR_RETURN(Answer answer, target.RunOne(request));
  if (!effect.Repeats(graph, answer)) return false;
  const Verdict verdict = Judge(graph, answer, inputs, Effort::kProof);
  if (Fails(verdict.kind, /*strict=*/false) || !verdict.skipped.empty() ||
      (needs_every_input && !EveryFloatInputMatters(graph)))
    return false;
  if (std::exchange(request.wants_rules, true)) return true;
  MISFOLD_ASSIGN_OR_RETURN(answer, target.RunOne(request));
  return effect.Repeats(graph, answer);
}

}  // namespace

bool IsLongPattern(const Graph& graph) {
  constexpr int kFewestOps = 6;
  constexpr int kMostOps = 64;
  const int ops = OperationCount(graph);
  return ops >= kFewestOps && ops <= kMostOps;
}

absl::StatusOr<std::optional<Repair>> FindRepair(
    Target& target, const CheckedCase& checked,
    const std::optional<ChangeKey>& key) {
  const Answer& answer = checked.outcome.answer;
  // A pass may be named with its pattern, as PASS/RULE.
  std::string pass = checked.outcome.verdict.place.pass;
  if (!absl::c_linear_search(target.info().rules, pass))
    pass.erase(0, pass.rfind('/') + 1);
  const Effect effect(
      checked.graph, answer,
      absl::c_linear_search(target.info().rules, pass) ? pass : "");
  // Later stages matter only if executed outputs show the failure.
  const Verdict& verdict = checked.outcome.verdict;
  const bool is_in_graph = verdict.stage < std::ssize(answer.stages) &&
                           answer.stages[verdict.stage].graph;
  const std::string last_stage = is_in_graph ? verdict.place.stage : "";
  const bool needs_every_input = EveryFloatInputMatters(checked.graph);
  for (Change& change : SingleChanges(checked.graph)) {
    if (key && change.key != *key) continue;
    const std::optional<Graph> graph = Changed(checked.graph, change);
    if (!graph) continue;
    MISFOLD_ASSIGN_OR_RETURN(
        const bool repairs,
        IsRewrittenRightly(target, *graph, checked.options, last_stage, effect,
                           needs_every_input));
    if (repairs) return Repair{std::move(change.key), std::move(change.text)};
  }
  return std::nullopt;
}

}  // namespace misfold
