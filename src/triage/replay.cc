#include "triage/replay.h"

#include "dialects/list.h"
#include "inputs/own_inputs.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {

absl::StatusOr<Options> OptionsFor(const TargetInfo& target, Options stored,
                                   const Options& overrides) {
  MISFOLD_RETURN_IF_ERROR(CheckStoredOptions(target, stored, overrides));
  for (const auto& [name, value] : overrides) stored[name] = value;
  return WithoutDefaults(target, std::move(stored));
}

Options Repeated(Options given, const Options& stored) {
  std::erase_if(given, [&](const auto& entry) {
    return !absl::c_linear_search(stored, entry);
  });
  return given;
}

absl::StatusOr<Replayed> Replay(Target& target, const Finding& finding,
                                const Options& overrides, bool strict) {
  // A lowered graph would pass, and that says nothing about the tool at fault.
  if (const Dialect& own = DialectOf(finding.graph);
      DialectWithOpsOf(own, target.info()) == nullptr)
    return Replayed{
        Standing::kNotJudged,
        {.skipped = Skip(
             own.has_core_ops
                 ? absl::StrCat("no ", DialectOf(target.info()).title, " model")
                 : std::string(own.one_graph))}};
  const absl::StatusOr<Options> options =
      OptionsFor(target.info(), finding.options, overrides);
  if (!options.ok())
    return Replayed{Standing::kNotJudged,
                    {.skipped = Skip(options.status().message())}};
  MISFOLD_ASSIGN_OR_RETURN(const Graph graph,
                           GraphFor(target.info(), finding.graph));
  std::vector<Tensors> inputs = {finding.verdict.inputs};
  if (inputs[0].size() != InputShapes(graph).size()) {
    MISFOLD_ASSIGN_OR_RETURN(inputs, OwnInputs(graph));
  }
  MISFOLD_ASSIGN_OR_RETURN(Outcome outcome,
                           Check(target, graph, *options, inputs));
  Verdict& verdict = outcome.verdict;
  const bool fails =
      Fails(verdict.kind, strict || verdict.kind == finding.verdict.kind);
  const Standing otherwise =
      verdict.skipped.empty() ? Standing::kFixed : Standing::kNotJudged;
  return Replayed{fails ? Standing::kStillFails : otherwise,
                  std::move(verdict)};
}

}  // namespace misfold
