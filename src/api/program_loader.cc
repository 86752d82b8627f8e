#include "api/program_loader.h"

#include "dialects/properties.h"
#include "support/status.h"
#include "targets/install.h"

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

}  // namespace

absl::StatusOr<Graph> LoadWithTarget(const TargetChoice& choice,
                                     const Path& path, OpenedTarget& opened) {
  if (IsFolder(path) || !choice.Spec().ok())
    return absl::UnimplementedError("no file or target was named");
  MISFOLD_ASSIGN_OR_RETURN(opened, OpenChoice(choice));
  if (const TargetInfo& info = opened.target->info();
      !info.executes || !DialectOf(info).has_programs)
    return absl::UnimplementedError("the target runs no programs");
  return LoadProgram(*opened.target, path);
}

TargetChoice WithInstalledLoader(TargetChoice choice, const Path& program) {
  const Dialect* dialect = DialectOfPath(program);
  if (!choice.label.empty() || dialect == nullptr) return choice;
  for (const ProductInfo& product : Products()) {
    const bool is_at_hand = choice.settings.contains(product.own_copy) ||
                            !InstalledVersions(product).empty();
    // Of two such names, the shorter is that of the plainer product.
    if (is_at_hand && absl::c_linear_search(product.loads, dialect->name) &&
        (choice.label.empty() || product.name.size() < choice.label.size()))
      choice.label = product.name;
  }
  return choice;
}

absl::Status DetachFromProgram(Target& target, const Options& options,
                               JudgedCase& judged) {
  SizedCase& sized = judged.sized;
  Verdict& verdict = sized.outcome.verdict;
  sized.graph.original = nullptr;
  if (verdict.kind == Kind::kNone || IsSlowToRepeat(verdict))
    return absl::OkStatus();
  MISFOLD_ASSIGN_OR_RETURN(Outcome alone,
                           Check(target, sized.graph, options, {verdict.inputs},
                                 verdict.place.stage));
  if (alone.verdict.kind == verdict.kind) {
    // The stages after another one are still of interest.
    if (verdict.place.stage == kExecutionStage)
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
