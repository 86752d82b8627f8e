#include "api/session.h"

#include "api/check_subject.h"
#include "api/diff.h"
#include "campaign/merge.h"
#include "dialects/list.h"
#include "interp/interpreter.h"
#include "ir/edit.h"
#include "reduce/cost.h"
#include "report/campaign_report.h"
#include "report/text.h"
#include "support/status.h"
#include "targets/install.h"
#include "targets/options.h"
#include "triage/investigator.h"

namespace misfold {
namespace {

StopCheck StopWhenInterrupted(const SessionObserver& observer) {
  return
      [&observer] { return observer.interrupted() ? Stop::kNow : Stop::kNo; };
}

// Sets the result's findings, and how the work ended.
absl::Status ReduceAndSave(Target& target, CheckedCase checked,
                           const ReduceRequest& request,
                           SessionObserver& observer, ReduceResult& result) {
  MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock, LockFolder(request.out));
  DefectIndex defects(request.out, [](const Finding& /*finding*/) {});
  observer.OnInterruptible();
  target.ObeyStops(StopWhenInterrupted(observer));
  // Until the defect has its id, the best case so far is kept under this name.
  const Path unfinished = request.out / "best-so-far";
  const Symptom symptom = checked.symptom();
  Cost saved = CostOf(checked.graph);
  const auto save = [&](const CheckedCase& best) {
    if (CostOf(best.graph) > saved || best.symptom() != symptom)
      return absl::OkStatus();
    saved = CostOf(best.graph);
    observer.OnActivity(absl::StrCat(
        "reducing: ", Plural(OperationCount(best.graph), "op"), " left"));
    return WriteFinding(
        unfinished,
        PlainFinding(target.info(), best.graph, best.options, best.outcome),
        /*durable=*/false);
  };
  MISFOLD_RETURN_IF_ERROR(save(checked));
  Investigator investigator(
      target, defects,
      {.strict = request.strict || !Fails(symptom.kind, /*strict=*/false),
       .hooks = {.improved = save,
                 .should_stop = [&] { return observer.interrupted(); }}});
  const absl::Status status = investigator.Investigate(std::move(checked));
  if (absl::IsCancelled(status)) {
    result.end = ReduceResult::End::kStopped;
    result.unfinished = unfinished;
  } else {
    MISFOLD_RETURN_IF_ERROR(status);
    MISFOLD_RETURN_IF_ERROR(RemoveFinding(unfinished));
  }
  for (const DefectIndex::Entry& entry : defects.Hit())
    result.findings.push_back(
        {defects.findings_folder() / entry.finding.id, entry.finding});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<TargetSpec> TargetChoice::Spec(
    const std::string& stored_label) const {
  std::string chosen = label.empty() ? stored_label : label;
  // Only `sample` has faults to plant.
  if (chosen.empty() && settings.contains(kFaultsOption)) chosen = "sample";
  // With a default, a user's file would be judged by a compiler that is not
  // theirs.
  MISFOLD_REQUIRE(
      !chosen.empty(),
      "give the optimizer with --target; `misfold targets` lists them");
  return TargetSpec::Parse(chosen, settings);
}

absl::StatusOr<EvalResult> Session::Eval(const Subject& subject) {
  MISFOLD_ASSIGN_OR_RETURN(UnboundCase unbound,
                           ReadSubject(subject, {}, *observer_));
  MISFOLD_ASSIGN_OR_RETURN(SizedCase sized,
                           MakeSizedCase(unbound, {}, subject.ranges));
  if (const auto& functions = unbound.model().functions; !functions.empty())
    observer_->OnNotice(absl::StrCat("the file has ", functions.size(),
                                     " functions; this is ",
                                     functions[0].name));
  unbound.FreeModel();
  observer_->OnActivity("evaluating");
  absl::StatusOr<Tensors> outputs = Evaluate(sized.graph, sized.inputs[0]);
  MISFOLD_RETURN_IF_ERROR(At(subject.graph.path.string(), outputs.status()));
  return EvalResult{std::move(sized.graph), std::move(sized.inputs[0]),
                    sized.has_own_inputs, *std::move(outputs)};
}

absl::StatusOr<CheckResult> Session::Check(const CheckRequest& request) {
  MISFOLD_ASSIGN_OR_RETURN(
      const CheckedSubject checked,
      CheckSubject(request.subject, request.target, *observer_));
  return ResultOf(checked.judged, checked.opened.target->info(),
                  checked.options, request.layers, *observer_);
}

absl::StatusOr<CheckResult> Session::Diff(const DiffRequest& request) {
  const bool is_dump = request.after.path.empty() && !request.after.bytes;
  MISFOLD_ASSIGN_OR_RETURN(const JudgedCase judged,
                           is_dump ? JudgeDump(request.before, *observer_)
                                   : JudgeRewrite(request.before, request.after,
                                                  request.loader, *observer_));
  return ResultOf(judged, {}, {}, request.layers, *observer_);
}

absl::StatusOr<ReduceResult> Session::Reduce(const ReduceRequest& request) {
  MISFOLD_ASSIGN_OR_RETURN(
      CheckedSubject checked,
      CheckSubject(request.subject, request.target, *observer_));
  Target& target = *checked.opened.target;
  SizedCase& sized = checked.judged.sized;
  ReduceResult result = {.check = ResultOf(checked.judged, target.info(),
                                           checked.options,
                                           /*layers=*/false, *observer_)};
  const Verdict verdict = sized.outcome.verdict;
  if (verdict.kind == Kind::kNone) {
    result.end = ReduceResult::End::kNothingToReduce;
    return result;
  }
  observer_->OnActivity("confirming the failure");
  MISFOLD_ASSIGN_OR_RETURN(
      const CheckedCase again,
      CheckCase(target, sized.graph, checked.options, {verdict.inputs}));
  if (again.symptom() != Symptom::Of(verdict)) {
    result.end = ReduceResult::End::kNotRepeatable;
    result.second_kind = again.outcome.verdict.kind;
    return result;
  }
  MISFOLD_RETURN_IF_ERROR(
      ReduceAndSave(target,
                    {BindInputs(Ops(), sized.graph, verdict.inputs),
                     checked.options, std::move(sized.outcome)},
                    request, *observer_, result));
  return result;
}

absl::StatusOr<CampaignResult> Session::Fuzz(const FuzzRequest& request) {
  CampaignConfig config = request.campaign;
  config.open_target = [&] {
    return OpenChoice(request.target, "sample", DialectOf(config.generator),
                      StopWhenInterrupted(*observer_));
  };
  observer_->OnInterruptible();
  return Report(RunCampaign(config, *observer_), config.out);
}

absl::StatusOr<CampaignResult> Session::Merge(const std::vector<Path>& folders,
                                              const Path& out) {
  return Report(MergeCampaigns(folders, out), out);
}

absl::StatusOr<Minimized> Session::MinimizeCorpus(const Path& corpus,
                                                  const TargetChoice& target) {
  MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened, OpenChoice(target));
  return misfold::MinimizeCorpus(corpus, *opened.target, opened.options,
                                 Notices());
}

absl::StatusOr<std::string> Session::Setup(const TargetChoice& target) {
  MISFOLD_ASSIGN_OR_RETURN(const TargetSpec spec, target.Spec());
  MISFOLD_ASSIGN_OR_RETURN(const std::string label,
                           SetUpTarget(spec, Notices()));
  MISFOLD_ASSIGN_OR_RETURN(const TargetInfo info,
                           Describe({label, target.settings}));
  return info.label;
}

std::vector<InstallableTarget> Session::Targets() {
  std::vector<InstallableTarget> targets;
  for (const ProductInfo& target : Products())
    targets.push_back({std::string(target.name), std::string(target.summary),
                       InstalledVersions(target)});
  return targets;
}

absl::StatusOr<TargetInfo> Session::Describe(const TargetChoice& target) {
  MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget opened, OpenChoice(target));
  return opened.target->info();
}

Warn Session::Notices() const {
  return [this](const std::string& message) { observer_->OnNotice(message); };
}

absl::StatusOr<CampaignResult> Session::Report(
    absl::StatusOr<CampaignResult> result, const Path& out) {
  MISFOLD_RETURN_IF_ERROR(result.status());
  absl::c_for_each(result->warnings, Notices());
  MISFOLD_RETURN_IF_ERROR(WriteCiReports(out, *result));
  return result;
}

}  // namespace misfold
