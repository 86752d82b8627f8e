#include "api/check_subject.h"

#include "api/program_loader.h"
#include "api/reference_check.h"
#include "api/translation.h"
#include "dialects/list.h"
#include "dialects/properties.h"
#include "explain/switches.h"
#include "ops/defaults.h"
#include "support/status.h"
#include "targets/sampled_execution.h"
#include "triage/replay.h"

namespace misfold {
namespace {

absl::StatusOr<Translation> TranslateWithTarget(const TargetChoice& choice,
                                                const Path& path,
                                                const std::string& text) {
  if (!choice.Spec().ok())
    return absl::UnimplementedError("no target was given");
  MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened, OpenChoice(choice));
  return Translate(*opened.target, path, text);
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
absl::StatusOr<Outcome> CheckSizedCase(Target& target, const Options& options,
                                       SizedCase& sized) {
  MISFOLD_ASSIGN_OR_RETURN(Outcome outcome,
                           CheckWithSoundReference(target, sized, options));
  const Graph* last = LastGraph(outcome.answer);
  if (!sized.has_own_inputs || last == nullptr ||
      outcome.verdict.kind != Kind::kNone ||
      absl::c_linear_search(outcome.verdict.allowances, kConstantDefaults))
    return WithSkipKept(std::move(outcome));
  std::optional<Graph> fed = WithUnusedDefaultFed(Ops(), sized.graph, *last);
  if (!fed) return outcome;
  sized.graph = *std::move(fed);
  MISFOLD_RETURN_IF_ERROR(MakeUpInputs(sized));
  return CheckWithSoundReference(target, sized, options);
}

}  // namespace

absl::StatusOr<CheckedSubject> CheckSubject(const Subject& subject,
                                            const TargetChoice& choice,
                                            SessionObserver& observer) {
  std::optional<Translation> translation;
  const auto translate = [&](const std::string& text) -> absl::StatusOr<Graph> {
    MISFOLD_ASSIGN_OR_RETURN(
        translation, TranslateWithTarget(choice, subject.graph.path, text));
    return translation->translated;
  };
  Loader loader = {.wants_gradients = true};
  const auto load = [&] {
    return LoadWithTarget(choice, subject.graph.path, loader);
  };
  absl::StatusOr<UnboundCase> read = ReadSubject(subject,
                                                 {.read_stablehlo = translate,
                                                  .feeds_defaults = true,
                                                  .load_program = load},
                                                 observer);
  const bool is_program = loader.opened.target != nullptr;
  if (is_program && IsNotJudged(read.status())) {
    JudgedCase refused = Unjudged(read.status());
    refused.sized.graph.dialect = &DialectOf(loader.opened.target->info());
    return CheckedSubject{.opened = std::move(loader.opened),
                          .judged = std::move(refused)};
  }
  MISFOLD_ASSIGN_OR_RETURN(UnboundCase unbound, std::move(read));
  const std::string stored_label = unbound.target();
  CheckedSubject checked = {.options = unbound.options()};
  OpenedTarget& opened = checked.opened;
  const auto judge = [&](SizedCase& sized, bool /*is_last*/) -> absl::Status {
    // Open the target last, so that an error in the case is reported without
    // waiting for it to start.
    if (opened.target == nullptr) {
      MISFOLD_ASSIGN_OR_RETURN(opened,
                               is_program ? std::move(loader.opened)
                                          : OpenChoice(choice, stored_label,
                                                       DialectOf(sized.graph)));
      MISFOLD_ASSIGN_OR_RETURN(
          checked.options,
          OptionsFor(opened.target->info(), checked.options, opened.options));
      AskForExecution(opened.target->info(), checked.options);
    }
    MISFOLD_ASSIGN_OR_RETURN(
        sized.graph, GraphFor(opened.target->info(), std::move(sized.graph)));
    const auto test = [&] {
      return CheckSizedCase(*opened.target, checked.options, sized);
    };
    MISFOLD_RETURN_IF_ERROR(JudgeWithinMemory(sized, test));
    if (ProveSizedCase(subject, sized)) {
      // To name the pass takes more runs of the target.
      Outcome refuted = std::move(sized.outcome);
      sized.inputs = {refuted.verdict.inputs};
      MISFOLD_RETURN_IF_ERROR(JudgeWithinMemory(sized, test));
      if (!Fails(sized.outcome.verdict.kind, /*strict=*/false))
        sized.outcome = std::move(refuted);
    }
    MISFOLD_RETURN_IF_ERROR(BlameInsideExecution(
        *opened.target, sized.graph, checked.options, sized.outcome));
    if (!translation) return absl::OkStatus();
    return JudgeWithinMemory(sized, [&]() -> absl::StatusOr<Outcome> {
      JudgeTranslation(*translation, sized);
      return std::move(sized.outcome);
    });
  };
  MISFOLD_ASSIGN_OR_RETURN(checked.judged,
                           JudgeAtEachSize(std::move(unbound), subject.ranges,
                                           "checking", judge, observer));
  absl::c_move(loader.notes, std::back_inserter(checked.judged.notes));
  if (is_program)
    MISFOLD_RETURN_IF_ERROR(
        DetachFromProgram(*opened.target, checked.options, checked.judged));
  return checked;
}

}  // namespace misfold
