#include "api/program_loader.h"

#include "dialects/properties.h"
#include "support/status.h"
#include "targets/install.h"

namespace misfold {
namespace {

absl::StatusOr<Graph> AskForGraph(const Request& request, const Path& path,
                                  Loader& loader) {
  MISFOLD_ASSIGN_OR_RETURN(Answer answer,
                           loader.opened.target->RunOne(request));
  MISFOLD_REQUIRE(answer.failure.kind == Kind::kNone, path.string(), ": ",
                  answer.failure.message);
  if (answer.stages.empty() || !answer.stages[0].graph)
    return NotJudgedError("the program has no graph: " + answer.skipped.text());
  loader.notes = std::move(answer.notes);
  return *std::move(answer.stages[0].graph);
}

// The target's decompositions are under test themselves. So they stand in only
// for the ops that misfold lacks, and only if an unoptimized run will confirm
// them.
absl::StatusOr<Graph> LoadProgram(const Path& path, Loader& loader) {
  constexpr size_t kMostLacking = 32;
  const TargetInfo& target = loader.opened.target->info();
  Request request = {
      .program = std::filesystem::absolute(path),
      .wants_gradients = loader.wants_gradients && target.code_percent > 0};
  while (true) {
    absl::StatusOr<Graph> graph = AskForGraph(request, path, loader);
    if (!IsNotJudged(graph.status()) || target.unoptimized.empty() ||
        absl::c_linear_search(request.lacking, graph.status().message()) ||
        request.lacking.size() == kMostLacking)
      return graph;
    request.lacking.emplace_back(graph.status().message());
  }
}

}  // namespace

absl::StatusOr<Graph> LoadWithTarget(const TargetChoice& choice,
                                     const Path& path, Loader& loader) {
  if (IsFolder(path) || !choice.Spec().ok())
    return absl::UnimplementedError("no file or target was named");
  MISFOLD_ASSIGN_OR_RETURN(loader.opened, OpenChoice(choice));
  if (const TargetInfo& info = loader.opened.target->info();
      !info.executes || !DialectOf(info).has_programs)
    return absl::UnimplementedError("the target runs no programs");
  return LoadProgram(path, loader);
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
    if (verdict.place.stage != kExecutionStage) return absl::OkStatus();
    if (alone.verdict.place.stage == kExecutionStage)
      alone.verdict.place = verdict.place;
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
