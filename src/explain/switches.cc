#include "explain/switches.h"

#include "targets/lookahead.h"

namespace misfold {

absl::Status BlameInsideExecution(Target& target, const Graph& graph,
                                  Options options, Outcome& outcome) {
  Verdict& verdict = outcome.verdict;
  const std::string& option = target.info().switch_option;
  // Each try is a whole compile, which takes minutes for a model.
  if (option.empty() || options.contains(option) ||
      !Fails(verdict.kind, /*strict=*/false) || !verdict.place.pass.empty() ||
      verdict.place.stage != kExecutionStage || IsSlowToRepeat(verdict) ||
      IsModelSized(graph))
    return absl::OkStatus();
  const auto search = [&](Target& asked) -> absl::Status {
    for (const std::string& part : outcome.answer.switches) {
      options[option] = part;
      MISFOLD_ASSIGN_OR_RETURN(const Outcome without,
                               Check(asked, graph, options, {verdict.inputs}));
      if (without.verdict.kind != Kind::kNone ||
          !without.verdict.skipped.empty())
        continue;
      verdict.place.pass = part;
      verdict.place.canonical.emplace();
      break;
    }
    return absl::OkStatus();
  };
  // A user's own program is not compiled in batches.
  return IsAsRead(graph) ? search(target) : SearchWithLookahead(target, search);
}

}  // namespace misfold
