#include "api/program_loader.h"

#include "dialects/list.h"
#include "ir/edit.h"
#include "support/status.h"

namespace misfold {
namespace {

absl::StatusOr<LoadedProgram> AskForGraph(Target& target, const Path& path,
                                          bool decomposes) {
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Answer> answers,
      target.Run({Request{.program = std::filesystem::absolute(path),
                          .decomposes = decomposes}}));
  Answer& answer = answers[0];
  MISFOLD_REQUIRE(answer.failure.kind == Kind::kNone, path.string(), ": ",
                  answer.failure.message);
  if (!answer.stages.empty() && answer.stages[0].graph)
    return LoadedProgram{std::move(answer.stages[0].graph)};
  return LoadedProgram{.refusal = absl::StrCat("the program has no graph: ",
                                               answer.skipped.text())};
}

}  // namespace

absl::StatusOr<LoadedProgram> LoadProgram(Target& target, const Path& path) {
  MISFOLD_ASSIGN_OR_RETURN(LoadedProgram whole,
                           AskForGraph(target, path, /*decomposes=*/false));
  // The target's decompositions are under test themselves. They may stand in
  // for an op only if an unoptimized run will confirm them.
  if (whole.graph || target.info().unoptimized.empty()) return whole;
  MISFOLD_ASSIGN_OR_RETURN(LoadedProgram simpler,
                           AskForGraph(target, path, /*decomposes=*/true));
  return simpler.graph ? std::move(simpler) : std::move(whole);
}

JudgedCase RefusedProgram(const Dialect& dialect, std::string refusal) {
  JudgedCase judged = {
      .sized = {.graph = {.dialect = &dialect},
                .outcome = {.verdict = {.skipped = Skip(refusal)}}}};
  SetOutputs(Ops(), judged.sized.graph, {});
  return judged;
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
