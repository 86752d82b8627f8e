// The commands that take stored findings: replay, triage, merge and accept.

#include "absl/strings/match.h"
#include "cli/common.h"
#include "explain/required_setup.h"
#include "report/html.h"
#include "report/text.h"

namespace misfold {
namespace {

std::string StandingText(const Replayed& replayed, const Finding& finding) {
  const Verdict& verdict = replayed.verdict;
  if (replayed.standing == Standing::kNotJudged)
    return absl::StrCat("not judged (", verdict.skipped.summary(), ")");
  if (replayed.standing == Standing::kFixed)
    return finding.verdict.kind == Kind::kNone ? "none" : "fixed";
  return verdict.kind == finding.verdict.kind
             ? "still failing"
             : absl::StrCat("still failing (", KindName(verdict.kind), ")");
}

JsonValue ReplayValue(const TargetReplay& replay, const Finding& finding) {
  const Verdict& verdict = replay.verdict;
  JsonValue json = JsonValue::Object();
  json.Set("id", finding.id)
      .Set("target", replay.target)
      .Set("kind",
           verdict.skipped.empty() ? KindName(verdict.kind) : "skipped");
  const Conditions& conditions = replay.conditions;
  if (!conditions.required_setup) return json;
  json.Set("stage", verdict.place.stage)
      .Set("pass", verdict.place.pass)
      .Set("shows", RequiredSetupName(*conditions.required_setup))
      .Set("degenerate", replay.is_degenerate);
  if (!conditions.presets.empty()) json.Set("presets", conditions.presets);
  return json;
}

}  // namespace

absl::StatusOr<Exit> ReplayCommand(const Flags& flags, Console& console) {
  ReplayRequest request = {.folder = flags.paths[0],
                           .targets = flags.targets,
                           .strict = flags.strict,
                           .explain = flags.json};
  MISFOLD_ASSIGN_OR_RETURN(request.settings, ParseSettings(flags));
  MISFOLD_ASSIGN_OR_RETURN(const ReplayResult result,
                           ConsoleSession(console)->Replay(request));
  std::vector<std::vector<std::string>> rows = {{"finding", "kind"}};
  rows[0].insert(rows[0].end(), result.targets.begin(), result.targets.end());
  if (flags.targets.empty()) rows[0].insert(rows[0].end(), {"target", "now"});
  JsonValue replays = JsonValue::List();
  bool any_fails = false;
  bool any_judged = result.findings.empty();
  for (size_t i = 0; i < result.findings.size(); ++i) {
    const Finding& finding = result.findings[i].finding;
    rows.push_back({finding.id, std::string(KindName(finding.verdict.kind))});
    if (flags.targets.empty()) rows.back().push_back(finding.target);
    for (const TargetReplay& replay : result.replays[i]) {
      rows.back().push_back(StandingText(replay, finding));
      replays.Append(ReplayValue(replay, finding));
      any_fails = any_fails || Fails(replay.verdict.kind, flags.strict);
      any_judged = any_judged || replay.standing != Standing::kNotJudged;
    }
  }
  if (flags.json) {
    console.out
        << JsonValue::Object().Set("replays", std::move(replays)).Document();
  } else {
    console.out << (result.findings.empty() ? "no findings\n"
                                            : FittedTable(rows, console.width));
  }
  if (any_fails) return Exit::kFinding;
  return any_judged && result.damaged == 0 ? Exit::kNothingNew
                                           : Exit::kNotJudged;
}

absl::StatusOr<Exit> TriageCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(const TriageResult result,
                           ConsoleSession(console)->Triage(flags.paths[0]));
  const std::vector<StoredFinding>& findings = result.findings;
  const auto shown =
      absl::c_find_if(findings, [&](const StoredFinding& stored) {
        return absl::StrContains(stored.finding.id, flags.show);
      });
  MISFOLD_REQUIRE(flags.show.empty() || shown != findings.end(),
                  "no finding in ", flags.paths[0], " has the id ", flags.show);
  if (!flags.html.empty()) {
    MISFOLD_RETURN_IF_ERROR(
        WriteOutput(flags.html, TriagePage(findings), console));
    if (IsStandardOutput(flags.html)) return Exit::kNothingNew;
  }
  if (findings.empty()) {
    console.out << "no findings\n";
    return Exit::kNothingNew;
  }
  std::vector<std::vector<std::string>> rows = {
      {"finding", "kind", "target", "place", "ops", "hits", "shows", "known"}};
  for (const auto& [path, finding] : findings) {
    rows.push_back({finding.id, std::string(KindName(finding.verdict.kind)),
                    finding.target, PlaceText(finding), OpChain(finding.graph),
                    absl::StrCat(finding.hits), RequiredSetupMark(finding),
                    KnownMark(finding)});
  }
  console.out << (flags.show.empty() ? FittedTable(rows, console.width) + "\n"
                                     : "")
              << Wrapped(FindingText(shown->finding), console.width);
  return Exit::kNothingNew;
}

absl::StatusOr<Exit> MergeCommand(const Flags& flags, Console& console) {
  MISFOLD_ASSIGN_OR_RETURN(
      const CampaignResult merged,
      ConsoleSession(console)->Merge({flags.paths.begin(), flags.paths.end()},
                                     flags.out));
  return ReportCampaign(flags.out, merged, console);
}

absl::StatusOr<Exit> AcceptCommand(const Flags& flags, Console& console) {
  MISFOLD_RETURN_IF_ERROR(ConsoleSession(console)->Accept(
      {{flags.paths.begin(), flags.paths.end()}, flags.baseline, flags.note}));
  return Exit::kNothingNew;
}

}  // namespace misfold
