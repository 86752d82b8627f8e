// The commands that take stored findings: replay, triage, merge and accept.

#include "absl/strings/match.h"
#include "campaign/merge.h"
#include "cli/common.h"
#include "findings/rank.h"
#include "report/html.h"
#include "report/text.h"
#include "support/memory.h"
#include "triage/replay.h"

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

absl::StatusOr<JsonValue> ReplayValue(const OpenedTarget& opened,
                                      const Finding& finding,
                                      const Verdict& verdict) {
  Target& target = *opened.target;
  JsonValue json = JsonValue::Object();
  json.Set("id", finding.id)
      .Set("target", target.info().label)
      .Set("kind",
           verdict.skipped.empty() ? KindName(verdict.kind) : "skipped");
  if (verdict.kind == Kind::kNone) return json;
  MISFOLD_ASSIGN_OR_RETURN(
      const Options options,
      OptionsFor(target.info(), finding.options, opened.options));
  MISFOLD_ASSIGN_OR_RETURN(const Graph graph,
                           GraphFor(target.info(), finding.graph));
  Conditions conditions;
  MISFOLD_RETURN_IF_ERROR(
      FindRequiredSetup(target, graph, options, verdict, conditions));
  json.Set("stage", verdict.place.stage)
      .Set("pass", verdict.place.pass)
      .Set("shows", RequiredSetupName(RequiredSetupOf(conditions, options)))
      .Set("degenerate", !DegeneracyOf(graph, verdict.inputs).empty());
  if (!conditions.presets.empty()) json.Set("presets", conditions.presets);
  return json;
}

// Names each damaged finding, and counts it in `damaged`. A folder that has no
// other is bad input.
absl::StatusOr<std::vector<StoredFinding>> ReadSoundFindings(
    const std::string& folder, Console& console, int& damaged) {
  const int before = damaged;
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<StoredFinding> findings,
      ReadFindings(folder, [&](const std::string& message) {
        ++damaged;
        Warner(console)(message);
      }));
  MISFOLD_REQUIRE(!findings.empty() || damaged == before, "no finding in ",
                  folder, " can be read");
  return findings;
}

}  // namespace

absl::StatusOr<Exit> ReplayCommand(const Flags& flags, Console& console) {
  int damaged = 0;
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<StoredFinding> findings,
                           ReadSoundFindings(flags.paths[0], console, damaged));
  MISFOLD_ASSIGN_OR_RETURN(Options settings, ParseSettings(flags));
  TargetPool pool(std::move(settings));
  std::vector<std::vector<std::string>> rows = {{"finding", "kind"}};
  for (const std::string& label : flags.targets) {
    MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget* opened, pool.Get(label));
    rows[0].push_back(opened->target->info().label);
  }
  if (flags.targets.empty()) rows[0].insert(rows[0].end(), {"target", "now"});
  JsonValue replays = JsonValue::List();
  bool any_fails = false;
  bool any_judged = findings.empty();
  for (const auto& [path, finding] : findings) {
    std::vector<std::string> row = {
        finding.id, std::string(KindName(finding.verdict.kind))};
    std::vector<std::string> labels = flags.targets;
    MISFOLD_REQUIRE(!labels.empty() || !finding.target.empty(), path.string(),
                    " names no target; give one with --target");
    if (labels.empty()) row.push_back(labels.emplace_back(finding.target));
    for (const std::string& label : labels) {
      MISFOLD_ASSIGN_OR_RETURN(const OpenedTarget* opened, pool.Get(label));
      MISFOLD_ASSIGN_OR_RETURN(
          const Replayed replayed,
          ReplayWithinMemory(*opened, finding, flags.strict));
      row.push_back(StandingText(replayed, finding));
      // The table has room only for the start of a reason.
      if (replayed.verdict.skipped.summary() != replayed.verdict.skipped.text())
        Warner(console)(
            absl::StrCat(finding.id, ": ", replayed.verdict.skipped.text()));
      if (flags.json) {
        MISFOLD_ASSIGN_OR_RETURN(
            JsonValue json, ReplayValue(*opened, finding, replayed.verdict));
        replays.Append(std::move(json));
      }
      any_fails = any_fails || Fails(replayed.verdict.kind, flags.strict);
      any_judged = any_judged || replayed.standing != Standing::kNotJudged;
    }
    rows.push_back(std::move(row));
  }
  if (flags.json) {
    console.out
        << JsonValue::Object().Set("replays", std::move(replays)).Document();
  } else {
    console.out << (findings.empty() ? "no findings\n"
                                     : FittedTable(rows, console.width));
  }
  if (any_fails) return Exit::kFinding;
  return any_judged && damaged == 0 ? Exit::kNothingNew : Exit::kNotJudged;
}

absl::StatusOr<Exit> TriageCommand(const Flags& flags, Console& console) {
  int damaged = 0;
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<StoredFinding> findings,
                           ReadSoundFindings(flags.paths[0], console, damaged));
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
      MergeCampaigns({flags.paths.begin(), flags.paths.end()}, flags.out));
  return ReportCampaign(flags.out, merged, console);
}

absl::StatusOr<Exit> AcceptCommand(const Flags& flags, Console& console) {
  int damaged = 0;
  for (const std::string& folder : flags.paths) {
    const int damaged_before = damaged;
    absl::StatusOr<std::vector<StoredFinding>> findings =
        ReadSoundFindings(folder, console, damaged);
    if (!findings.ok() && damaged > damaged_before) continue;
    MISFOLD_RETURN_IF_ERROR(findings.status());
    MISFOLD_REQUIRE(!findings->empty(), "there is no finding in ", folder);
    for (auto& [path, finding] : *findings) {
      MISFOLD_REQUIRE(
          !finding.pattern.empty() || OperationCount(finding.graph) == 0,
          path.string(),
          " is a case, and no finding; `misfold reduce` makes one of it");
      if (!flags.note.empty()) finding.note = flags.note;
      MISFOLD_RETURN_IF_ERROR(
          WriteFinding(Path(flags.baseline) / finding.id, finding));
      console.out << "accepted " << finding.id << "\n";
    }
  }
  MISFOLD_REQUIRE(damaged == 0, Plural(damaged, "damaged finding"),
                  " could not be accepted");
  return Exit::kNothingNew;
}

}  // namespace misfold
