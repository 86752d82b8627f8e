// The commands of a session that take stored findings.

#include "api/session.h"
#include "export/issue.h"
#include "export/publication.h"
#include "findings/rank.h"
#include "report/text.h"
#include "support/memory.h"
#include "targets/registry.h"

namespace misfold {
namespace {

// Starts each target once, when a finding first needs it.
class TargetPool {
 public:
  explicit TargetPool(Options settings) : settings_(std::move(settings)) {}

  absl::StatusOr<const OpenedTarget*> Get(const std::string& label) {
    OpenedTarget& opened = targets_[label];
    if (opened.target == nullptr) {
      MISFOLD_ASSIGN_OR_RETURN(opened,
                               OpenTarget(TargetSpec::Parse(label, settings_)));
    }
    return &opened;
  }

 private:
  Options settings_;
  std::map<std::string, OpenedTarget> targets_;
};

absl::StatusOr<Replayed> ReplayWithinMemory(const OpenedTarget& opened,
                                            const Finding& finding,
                                            bool strict) {
  absl::StatusOr<Replayed> replayed = WithinMemory(finding.id, [&] {
    return Replay(*opened.target, finding, opened.options, strict);
  });
  if (!absl::IsResourceExhausted(replayed.status())) return replayed;
  return Replayed{Standing::kNotJudged,
                  {.skipped = Skip(replayed.status().message())}};
}

absl::Status ExplainReplay(const OpenedTarget& opened, const Finding& finding,
                           TargetReplay& replay) {
  Target& target = *opened.target;
  MISFOLD_ASSIGN_OR_RETURN(
      const Options options,
      OptionsFor(target.info(), finding.options, opened.options));
  MISFOLD_ASSIGN_OR_RETURN(const Graph graph,
                           GraphFor(target.info(), finding.graph));
  MISFOLD_RETURN_IF_ERROR(FindRequiredSetup(target, graph, options,
                                            replay.verdict, replay.conditions));
  replay.conditions.required_setup =
      RequiredSetupOf(replay.conditions, options);
  replay.is_degenerate = !DegeneracyOf(graph, replay.verdict.inputs).empty();
  return absl::OkStatus();
}

absl::StatusOr<TriageResult> ReadSoundFindings(const Path& folder,
                                               const Warn& warn) {
  TriageResult result;
  MISFOLD_ASSIGN_OR_RETURN(
      result.findings, ReadFindings(folder, [&](const std::string& message) {
        ++result.damaged;
        warn(message);
      }));
  return result;
}

}  // namespace

absl::StatusOr<TriageResult> Session::Triage(const Path& folder) {
  MISFOLD_ASSIGN_OR_RETURN(TriageResult result,
                           ReadSoundFindings(folder, Notices()));
  MISFOLD_REQUIRE(!result.findings.empty() || result.damaged == 0,
                  "no finding in ", folder.string(), " can be read");
  return result;
}

absl::StatusOr<ReplayResult> Session::Replay(const ReplayRequest& request) {
  MISFOLD_ASSIGN_OR_RETURN(TriageResult stored, Triage(request.folder));
  ReplayResult result = {std::move(stored)};
  TargetPool pool(request.settings);
  for (const std::string& label : request.targets) {
    MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget* opened, pool.Get(label));
    result.targets.push_back(opened->target->info().label);
  }
  for (const auto& [path, finding] : result.findings) {
    std::vector<std::string> labels = request.targets;
    MISFOLD_REQUIRE(!labels.empty() || !finding.target.empty(), path.string(),
                    " names no target; give one with --target");
    if (labels.empty()) labels = {finding.target};
    std::vector<TargetReplay>& replays = result.replays.emplace_back();
    for (const std::string& label : labels) {
      MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget* opened, pool.Get(label));
      MISFOLD_ASSIGN_OR_RETURN(
          Replayed replayed,
          ReplayWithinMemory(*opened, finding, request.strict));
      replays.push_back({std::move(replayed), opened->target->info().label});
      const Verdict& verdict = replays.back().verdict;
      // A table has room only for the start of a reason.
      if (verdict.skipped.summary() != verdict.skipped.text())
        observer_->OnNotice(
            absl::StrCat(finding.id, ": ", verdict.skipped.text()));
      if (request.explain && verdict.kind != Kind::kNone)
        MISFOLD_RETURN_IF_ERROR(
            ExplainReplay(*opened, finding, replays.back()));
    }
  }
  return result;
}

absl::Status Session::Accept(const AcceptRequest& request) {
  int damaged = 0;
  for (const Path& folder : request.findings) {
    MISFOLD_ASSIGN_OR_RETURN(TriageResult stored,
                             ReadSoundFindings(folder, Notices()));
    MISFOLD_REQUIRE(!stored.findings.empty() || stored.damaged > 0,
                    "there is no finding in ", folder.string());
    damaged += stored.damaged;
    for (auto& [path, finding] : stored.findings) {
      MISFOLD_REQUIRE(
          !finding.pattern.empty() || OperationCount(finding.graph) == 0,
          path.string(),
          " is a case, and no finding; `misfold reduce` makes one of it");
      if (!request.note.empty()) finding.note = request.note;
      MISFOLD_RETURN_IF_ERROR(
          WriteFinding(request.baseline / finding.id, finding));
      observer_->OnAccepted(finding);
    }
  }
  MISFOLD_REQUIRE(damaged == 0, Plural(damaged, "damaged finding"),
                  " could not be accepted");
  return absl::OkStatus();
}

absl::StatusOr<ExportResult> Session::Export(const ExportRequest& request) {
  MISFOLD_ASSIGN_OR_RETURN(const Finding finding, ReadFinding(request.finding));
  if (request.format != "issue") {
    MISFOLD_REQUIRE(request.runner.empty(),
                    "only --format issue takes a --target");
    MISFOLD_ASSIGN_OR_RETURN(
        Exported exported,
        misfold::Export(finding, request.format, request.weights));
    return ExportResult{std::move(exported)};
  }
  MISFOLD_ASSIGN_OR_RETURN(const Publication publication,
                           Publication::Of(finding, request.weights));
  MISFOLD_ASSIGN_OR_RETURN(const Reproducer reproducer,
                           Reproducer::Of(publication.finding));
  MISFOLD_ASSIGN_OR_RETURN(std::vector<ScriptRun> runs,
                           RunScripts(publication.finding, request.runner));
  MISFOLD_REQUIRE(request.runner.empty() || !runs.empty(), request.runner,
                  " is not set up, or cannot run a script for ", finding.id);
  MISFOLD_ASSIGN_OR_RETURN(
      Exported issue, publication.WithCaveat(IssueWithRuns(reproducer, runs)));
  return ExportResult{std::move(issue), std::move(runs)};
}

}  // namespace misfold
