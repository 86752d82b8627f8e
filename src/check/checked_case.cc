#include "check/checked_case.h"

#include "absl/functional/function_ref.h"
#include "dialects/list.h"
#include "inputs/inputs.h"
#include "inputs/own_inputs.h"
#include "interp/loops.h"
#include "ir/edit.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

// Shrinking easily makes a loop endless, and a target would then hang.
constexpr int64_t kMostTrips = 10'000;

const Graph* LastGraphBefore(const Answer& answer, int stage) {
  while (--stage >= 0) {
    if (const std::optional<Graph>& graph = answer.stages[stage].graph)
      return &*graph;
  }
  return nullptr;
}

std::vector<Tensors> InputsToTry(const Graph& graph) {
  Random random(0);
  std::optional<Tensors> bound = BoundInputs(graph);
  // A model takes long, and may stop on inputs that do not suit it.
  const int more =
      ElementCount(graph) < 2000 ? 8 : (bound && IsModelSized(graph) ? 0 : 1);
  std::vector<Tensors> inputs = MakeInputSets(graph, more, random);
  if (bound) inputs.insert(inputs.begin(), *std::move(bound));
  return SuitableInputs(graph, std::move(inputs));
}

// `options` is moved from once `check` has returned.
absl::StatusOr<CheckedCase> CheckCaseWith(
    const Graph& graph, Options& options, const std::vector<Tensors>& inputs,
    absl::FunctionRef<absl::StatusOr<Outcome>(const std::vector<Tensors>&)>
        check) {
  if (inputs.empty())
    return CheckCaseWith(graph, options, InputsToTry(graph), check);
  if (!EndsSoonOn(graph, inputs[0], kMostTrips))
    return CheckedCase{
        BindInputs(Ops(), graph, inputs[0]),
        std::move(options),
        {.verdict = {.skipped = Skip("a loop makes too many trips"),
                     .inputs = inputs[0]}}};
  std::vector<Tensors> kept;
  if (std::optional<Tensors> own = BoundInputs(graph); own && IsAsRead(graph))
    kept = {*std::move(own)};
  MISFOLD_ASSIGN_OR_RETURN(Outcome outcome,
                           check(kept.empty() ? inputs : kept));
  Graph bound = BindInputs(Ops(), graph, outcome.verdict.inputs);
  return CheckedCase{std::move(bound), std::move(options), std::move(outcome)};
}

}  // namespace

absl::StatusOr<CheckedCase> CheckCase(Target& target, const Graph& graph,
                                      Options options,
                                      const std::vector<Tensors>& inputs,
                                      const std::string& last_stage) {
  return CheckCaseWith(graph, options, inputs, [&](const auto& sets) {
    return Check(target, graph, options, sets, last_stage);
  });
}

absl::StatusOr<CheckedCase> CheckCaseFor(const Symptom& expected,
                                         Target& target, const Graph& graph,
                                         Options options,
                                         const std::vector<Tensors>& inputs) {
  return CheckCaseWith(graph, options, inputs, [&](const auto& sets) {
    return CheckFor(expected, target, graph, options, sets);
  });
}

absl::StatusOr<std::optional<CheckedCase>> Screen(
    Target& target, const Graph& graph, const Options& options,
    const std::string& last_stage) {
  if (HasControlFlow(graph) &&
      !EndsSoonOn(graph, InputsToTry(graph)[0], kMostTrips))
    return std::nullopt;
  const Request request = {.graph = &graph,
                           .options = options,
                           .last_stage = last_stage,
                           .wants_rules = false};
  MISFOLD_ASSIGN_OR_RETURN(Answer answer, target.RunOne(request));
  if (answer.failure.kind == Kind::kNone && ChangedNothing(answer))
    return std::nullopt;
  Verdict verdict = Judge(graph, answer, InputsToTry(graph), Effort::kProof);
  if (verdict.kind == Kind::kNone) return std::nullopt;
  Graph bound = BindInputs(Ops(), graph, verdict.inputs);
  return CheckedCase{
      std::move(bound), options, {std::move(answer), std::move(verdict)}};
}

absl::StatusOr<CheckedCase> CheckVariant(const Symptom& expected,
                                         Target& target,
                                         const CheckedCase& failing,
                                         const Graph& variant,
                                         Options options) {
  const Verdict& model = failing.outcome.verdict;
  const std::string& stage = model.place.stage;
  if (!target.info().costs.traces_slowly || stage == kExecutionStage)
    return CheckCaseFor(expected, target, variant, std::move(options));
  MISFOLD_ASSIGN_OR_RETURN(std::optional<CheckedCase> screened,
                           Screen(target, variant, options, stage));
  if (screened) {
    Verdict& verdict = screened->outcome.verdict;
    if (verdict.kind != Kind::kCrash) verdict.place = model.place;
    return *std::move(screened);
  }
  // A later pass may hide the failure from a screen.
  if (model.kind != Kind::kCrash) {
    MISFOLD_ASSIGN_OR_RETURN(
        screened, Screen(target, failing.graph, failing.options, stage));
    if (!screened)
      return CheckCaseFor(expected, target, variant, std::move(options));
  }
  return CheckedCase{variant, std::move(options)};
}

bool BecomesUndefined(const TargetInfo& target, const CheckedCase& original,
                      const CheckedCase& edited) {
  const auto is_defined = [](const CheckedCase& checked) {
    return IsDefinedOn(checked.graph, checked.outcome.verdict.inputs);
  };
  return !target.blame_option.empty() && !original.symptom().pass.empty() &&
         IsMalformation(original.outcome.verdict.kind) && !is_defined(edited) &&
         is_defined(original);
}

const Graph* GraphBeforeFault(const Outcome& outcome) {
  return LastGraphBefore(outcome.answer, outcome.verdict.stage);
}

const Graph* GraphAfterFault(const Outcome& outcome) {
  const int stage = outcome.verdict.stage;
  return stage < std::ssize(outcome.answer.stages)
             ? LastGraphBefore(outcome.answer, stage + 1)
             : nullptr;
}

}  // namespace misfold
