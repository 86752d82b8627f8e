#include "campaign/culprit.h"

#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "oracle/estimate.h"
#include "targets/options.h"

namespace misfold {

absl::StatusOr<Specimen> WithoutFolding(Target& target, Specimen specimen) {
  if (!target.info().executes || !Parameters(specimen.graph).empty())
    return specimen;
  Graph lifted = specimen.graph;
  for (NodeId id = 0; id < lifted.size(); ++id) {
    if (lifted[id].op->role == Role::kConstant && !lifted[id].shape.is_tuple())
      MakeParameter(Ops(), lifted, id, lifted[id].literal);
  }
  ForgetNames(lifted);
  MISFOLD_ASSIGN_OR_RETURN(Specimen executed,
                           Examine(target, lifted, specimen.options));
  const bool is_kernel_fault =
      executed.symptom().kind == specimen.symptom().kind &&
      executed.symptom().pass.empty() &&
      executed.outcome.verdict.basis <= specimen.outcome.verdict.basis;
  return is_kernel_fault ? std::move(executed) : std::move(specimen);
}

absl::StatusOr<std::optional<Specimen>> EarlierFailure(
    Target& target, const Specimen& specimen) {
  const Verdict& verdict = specimen.outcome.verdict;
  if (verdict.kind != Kind::kWrongValue || verdict.stage == 0 ||
      IsModelSized(specimen.graph))
    return std::nullopt;
  std::vector<Graph> graphs = {specimen.graph};
  for (NodeId operand : specimen.graph[specimen.graph.root].operands) {
    if (!IsOperation(specimen.graph, operand)) continue;
    SetOutputs(Ops(), graphs.emplace_back(specimen.graph), {operand});
    SortCanonically(graphs.back());
  }
  for (const Graph& graph : graphs) {
    MISFOLD_ASSIGN_OR_RETURN(Specimen other,
                             Examine(target, graph, specimen.options));
    const Verdict& found = other.outcome.verdict;
    const bool is_whole = &graph == graphs.data();
    if (found.stage < verdict.stage &&
        (is_whole ? found.kind != Kind::kNone
                  : found.kind == Kind::kWrongValue))
      return other;
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<Specimen>> PreparedFailure(
    Target& target, const Specimen& specimen) {
  const Verdict& verdict = specimen.outcome.verdict;
  const OptionInfo* switches =
      FindOption(target.info(), target.info().blame_option);
  if (switches == nullptr || IsSlowToRepeat(verdict) ||
      IsModelSized(specimen.graph))
    return std::nullopt;
  const auto blamed = absl::c_find(switches->members, verdict.place.pass);
  if (blamed == switches->members.end()) return std::nullopt;
  for (const std::string& rule : specimen.outcome.answer.fired) {
    if (std::find(switches->members.begin(), blamed, rule) == blamed) continue;
    Options options = specimen.options;
    std::vector<std::string> off = ListedIn(options, switches->name);
    off.push_back(rule);
    options[switches->name] = absl::StrJoin(off, ",");
    MISFOLD_ASSIGN_OR_RETURN(
        const Specimen without,
        ExamineFor(specimen.symptom(), target, specimen.graph, options,
                   {verdict.inputs}));
    const Graph* prepared = LastGraph(without.outcome.answer);
    if (without.outcome.verdict.kind != Kind::kNone || prepared == nullptr)
      continue;
    MISFOLD_ASSIGN_OR_RETURN(
        Specimen again,
        Examine(target, BindInputs(Ops(), *prepared, verdict.inputs),
                specimen.options, {verdict.inputs}));
    if (again.outcome.verdict.place.pass == rule) return again;
  }
  return std::nullopt;
}

}  // namespace misfold
