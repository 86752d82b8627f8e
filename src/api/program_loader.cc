#include "api/program_loader.h"

#include "dialects/properties.h"
#include "support/status.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> AskForGraph(Target& target, const Path& path,
                                  bool decomposes) {
  MISFOLD_ASSIGN_OR_RETURN(
      Answer answer, target.RunOne({.program = std::filesystem::absolute(path),
                                    .decomposes = decomposes}));
  MISFOLD_REQUIRE(answer.failure.kind == Kind::kNone, path.string(), ": ",
                  answer.failure.message);
  if (answer.stages.empty() || !answer.stages[0].graph)
    return NotJudgedError("the program has no graph: " + answer.skipped.text());
  return *std::move(answer.stages[0].graph);
}

}  // namespace

absl::StatusOr<Graph> LoadProgram(Target& target, const Path& path) {
  absl::StatusOr<Graph> whole = AskForGraph(target, path, /*decomposes=*/false);
  // The target's decompositions are under test themselves. They may stand in
  // for an op only if an unoptimized run will confirm them.
  if (!IsNotJudged(whole.status()) || target.info().unoptimized.empty())
    return whole;
  absl::StatusOr<Graph> simpler =
      AskForGraph(target, path, /*decomposes=*/true);
  return IsNotJudged(simpler.status()) ? whole : std::move(simpler);
}

absl::Status DetachFromProgram(Target& target, const Options& options,
                               JudgedCase& judged) {
  SizedCase& sized = judged.sized;
  Verdict& verdict = sized.outcome.verdict;
  sized.graph.original = nullptr;
  // Only an execution runs the user's code.
  if (verdict.kind == Kind::kNone || verdict.place.stage != kExecutionStage ||
      IsSlowToRepeat(verdict))
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(
      Outcome alone, Check(target, sized.graph, options, {verdict.inputs}));
  if (alone.verdict.kind == verdict.kind) {
    sized.outcome = std::move(alone);
    return absl::OkStatus();
  }
  judged.result.needs_program = true;
  absl::StrAppend(&verdict.message, verdict.message.empty() ? "" : "\n",
                  "These ops alone do not fail in this way. It takes the "
                  "program's own code, or how that is called.");
  return absl::OkStatus();
}

}  // namespace misfold
