#include "triage/culprit.h"

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "targets/options.h"

namespace misfold {

absl::StatusOr<CheckedCase> WithoutFolding(Target& target,
                                           CheckedCase checked) {
  if (!target.info().executes || !Parameters(checked.graph).empty())
    return checked;
  Graph lifted = checked.graph;
  for (NodeId id = 0; id < lifted.size(); ++id) {
    if (lifted[id].op->role == Role::kConstant && !lifted[id].shape.is_tuple())
      MakeParameter(Ops(), lifted, id, lifted[id].literal);
  }
  ForgetNames(lifted);
  MISFOLD_ASSIGN_OR_RETURN(CheckedCase executed,
                           CheckCase(target, lifted, checked.options));
  const bool is_kernel_fault =
      executed.symptom().kind == checked.symptom().kind &&
      executed.symptom().pass.empty() &&
      executed.outcome.verdict.basis <= checked.outcome.verdict.basis;
  return is_kernel_fault ? std::move(executed) : std::move(checked);
}

absl::StatusOr<CheckedCase> WithoutCircumstances(Target& target,
                                                 CheckedCase checked) {
  if (checked.graph.circumstances == 0 ||
      IsSlowToRepeat(checked.outcome.verdict))
    return checked;
  Graph plain = checked.graph;
  plain.circumstances = 0;
  // The passes are quick, and the reducer tries execution.
  MISFOLD_ASSIGN_OR_RETURN(
      CheckedCase other,
      CheckCase(target, plain, {}, {checked.outcome.verdict.inputs}));
  return Fails(other.outcome.verdict.kind, /*strict=*/false)
             ? std::move(other)
             : std::move(checked);
}

absl::StatusOr<std::optional<CheckedCase>> EarlierFailure(
    Target& target, const CheckedCase& checked) {
  const Verdict& verdict = checked.outcome.verdict;
  if (verdict.kind != Kind::kWrongValue || verdict.stage == 0 ||
      IsModelSized(checked.graph))
    return std::nullopt;
  std::vector<Graph> graphs = {checked.graph};
  for (NodeId operand : checked.graph[checked.graph.root].operands) {
    if (!IsOperation(checked.graph, operand)) continue;
    SetOutputs(Ops(), graphs.emplace_back(checked.graph), {operand});
    SortCanonically(graphs.back());
  }
  for (const Graph& graph : graphs) {
    MISFOLD_ASSIGN_OR_RETURN(CheckedCase other,
                             CheckCase(target, graph, checked.options));
    const Verdict& found = other.outcome.verdict;
    const bool is_whole = &graph == graphs.data();
    if (found.stage < verdict.stage &&
        (is_whole ? found.kind != Kind::kNone
                  : found.kind == Kind::kWrongValue))
      return other;
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<CheckedCase>> PreparedFailure(
    Target& target, const CheckedCase& checked) {
  const Verdict& verdict = checked.outcome.verdict;
  const OptionInfo* switches =
      FindOption(target.info(), target.info().blame_option);
  if (switches == nullptr || IsSlowToRepeat(verdict) ||
      IsModelSized(checked.graph))
    return std::nullopt;
  const auto blamed = absl::c_find(switches->members, verdict.place.pass);
  if (blamed == switches->members.end()) return std::nullopt;
  for (const std::string& rule : checked.outcome.answer.fired) {
    if (std::find(switches->members.begin(), blamed, rule) == blamed) continue;
    Options options = checked.options;
    std::vector<std::string> off = ListedIn(options, switches->name);
    off.push_back(rule);
    options[switches->name] = absl::StrJoin(off, ",");
    MISFOLD_ASSIGN_OR_RETURN(
        const CheckedCase without,
        CheckCaseFor(checked.symptom(), target, checked.graph, options,
                     {verdict.inputs}));
    const Graph* prepared = LastGraph(without.outcome.answer);
    if (without.outcome.verdict.kind != Kind::kNone || prepared == nullptr)
      continue;
    MISFOLD_ASSIGN_OR_RETURN(
        CheckedCase again,
        CheckCase(target, BindInputs(Ops(), *prepared, verdict.inputs),
                  checked.options, {verdict.inputs}));
    if (again.outcome.verdict.place.pass == rule) return again;
  }
  return std::nullopt;
}

}  // namespace misfold
