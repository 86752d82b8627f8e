#include "api/check_subject.h"

#include "api/program_loader.h"
#include "api/reference_check.h"
#include "api/translation.h"
#include "campaign/replay.h"
#include "dialects/list.h"
#include "ops/defaults.h"
#include "support/status.h"
#include "targets/sampled_execution.h"

namespace misfold {
namespace {

Stop NeverStop() { return Stop::kNo; }

absl::StatusOr<Translation> TranslateWithTarget(const TargetChoice& choice,
                                                const Path& path,
                                                const std::string& text) {
  if (!choice.Spec().ok())
    return absl::UnimplementedError("no target was given");
  MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened,
                           OpenChoice(choice, "", CoreDialect(), NeverStop));
  return Translate(*opened.target, path, text);
}

// Leaves the target in `opened`, since it now holds the program.
absl::StatusOr<Graph> LoadWithTarget(const TargetChoice& choice,
                                     const Path& path, OpenedTarget& opened,
                                     std::string& refusal) {
  if (IsFolder(path) || !choice.Spec().ok())
    return absl::UnimplementedError("no file or target was named");
  MISFOLD_ASSIGN_OR_RETURN(opened,
                           OpenChoice(choice, "", CoreDialect(), NeverStop));
  if (const TargetInfo& info = opened.target->info();
      !info.executes || !DialectOf(info).has_programs)
    return absl::UnimplementedError("the target runs no programs");
  MISFOLD_ASSIGN_OR_RETURN(LoadedProgram loaded,
                           LoadProgram(*opened.target, path));
  refusal = std::move(loaded.refusal);
  MISFOLD_REQUIRE(loaded.graph, refusal);
  return *std::move(loaded.graph);
}

// An overflow or a NaN does not fail a run, and so must not hide that the
// target left a part of the case out.
Outcome WithSkipKept(Outcome outcome) {
  Verdict& verdict = outcome.verdict;
  if (verdict.kind == Kind::kNone || Fails(verdict.kind, /*strict=*/false) ||
      outcome.answer.skipped.empty())
    return outcome;
  return {.verdict = {.skipped = std::move(outcome.answer.skipped),
                      .inputs = std::move(verdict.inputs)}};
}

// Large defaults are not fed, unless the target turns out to drop one.
absl::StatusOr<Outcome> CheckTrial(Target& target, const Options& options,
                                   Trial& trial) {
  MISFOLD_ASSIGN_OR_RETURN(Outcome outcome,
                           CheckWithSoundReference(target, trial, options));
  const Graph* last = LastGraph(outcome.answer);
  if (!trial.has_own_inputs || last == nullptr ||
      outcome.verdict.kind != Kind::kNone ||
      absl::c_linear_search(outcome.verdict.allowances, kConstantDefaults))
    return WithSkipKept(std::move(outcome));
  std::optional<Graph> fed = WithUnusedDefaultFed(Ops(), trial.graph, *last);
  if (!fed) return outcome;
  trial.graph = *std::move(fed);
  MISFOLD_RETURN_IF_ERROR(MakeUpInputs(trial));
  return CheckWithSoundReference(target, trial, options);
}

}  // namespace

absl::StatusOr<CheckedCase> CheckSubject(const Subject& subject,
                                         const TargetChoice& choice,
                                         SessionObserver& observer) {
  std::optional<Translation> translation;
  const auto translate = [&](const std::string& text) -> absl::StatusOr<Graph> {
    MISFOLD_ASSIGN_OR_RETURN(
        translation, TranslateWithTarget(choice, subject.graph.path, text));
    return translation->translated;
  };
  OpenedTarget loader;
  std::string refusal;
  const auto load = [&] {
    return LoadWithTarget(choice, subject.graph.path, loader, refusal);
  };
  absl::StatusOr<UnboundCase> read = ReadSubject(subject,
                                                 {.read_stablehlo = translate,
                                                  .feeds_defaults = true,
                                                  .load_program = load},
                                                 observer);
  if (!refusal.empty()) {
    const Dialect& dialect = DialectOf(loader.target->info());
    return CheckedCase{.opened = std::move(loader),
                       .judged = RefusedProgram(dialect, std::move(refusal))};
  }
  MISFOLD_ASSIGN_OR_RETURN(UnboundCase unbound, std::move(read));
  const bool is_program = loader.target != nullptr;
  const std::string stored_label = unbound.target();
  CheckedCase checked = {.options = unbound.options()};
  OpenedTarget& opened = checked.opened;
  const auto judge = [&](Trial& trial, bool /*is_last*/) -> absl::Status {
    // Open the target last, so that an error in the case is reported without
    // waiting for it to start.
    if (opened.target == nullptr) {
      MISFOLD_ASSIGN_OR_RETURN(
          opened, loader.target != nullptr
                      ? std::move(loader)
                      : OpenChoice(choice, stored_label, DialectOf(trial.graph),
                                   NeverStop));
      MISFOLD_ASSIGN_OR_RETURN(
          checked.options,
          OptionsFor(opened.target->info(), checked.options, opened.options));
      AskForExecution(opened.target->info(), checked.options);
    }
    MISFOLD_ASSIGN_OR_RETURN(
        trial.graph, GraphFor(opened.target->info(), std::move(trial.graph)));
    MISFOLD_RETURN_IF_ERROR(JudgeWithinMemory(trial, [&] {
      return CheckTrial(*opened.target, checked.options, trial);
    }));
    if (!translation) return absl::OkStatus();
    return JudgeWithinMemory(trial, [&]() -> absl::StatusOr<Outcome> {
      JudgeTranslation(*translation, trial);
      return std::move(trial.outcome);
    });
  };
  MISFOLD_ASSIGN_OR_RETURN(checked.judged,
                           JudgeAtEachSize(std::move(unbound), subject.ranges,
                                           "checking", judge, observer));
  if (is_program)
    MISFOLD_RETURN_IF_ERROR(
        DetachFromProgram(*opened.target, checked.options, checked.judged));
  return checked;
}

}  // namespace misfold
