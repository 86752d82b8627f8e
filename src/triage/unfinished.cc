#include "triage/unfinished.h"

#include "support/memory.h"
#include "support/status.h"
#include "targets/install.h"
#include "targets/options.h"
#include "triage/replay.h"

namespace misfold {
namespace {

// Cancelled if the case is still unfinished. Any other error is the campaign's.
// Otherwise, why the case has to stay; empty if it is done with.
absl::StatusOr<std::string> FinishCase(const Path& out,
                                       const StoredFinding& stored,
                                       Target& target, const Options& given,
                                       Investigator& investigator) {
  const Finding& kept = stored.finding;
  const TargetInfo& info = target.info();
  if (TargetSpec::Parse(kept.target).name != TargetSpec::Parse(info.label).name)
    return "it is a case of " + kept.target;
  const absl::StatusOr<Graph> graph = GraphFor(info, kept.graph);
  if (!graph.ok()) return std::string(graph.status().message());
  const absl::StatusOr<Options> options =
      OptionsFor(info, kept.options, Repeated(given, kept.options));
  if (!options.ok()) return std::string(options.status().message());
  MISFOLD_ASSIGN_OR_RETURN(
      CheckedCase checked,
      CheckCase(target, *graph, *options, {kept.verdict.inputs}));
  const Verdict& verdict = checked.outcome.verdict;
  if (verdict.kind == Kind::kNone) return verdict.skipped.text();
  if (!investigator.Failing(checked)) return "it fails only with --strict";

  const absl::Status status = investigator.Investigate(std::move(checked));
  if (status.ok()) return "";
  if (!absl::IsCancelled(status)) return status;
  // The next run goes on from here.
  MISFOLD_ASSIGN_OR_RETURN(
      const Path smaller, KeepUnfinished(out, info, investigator.unfinished()));
  if (smaller != stored.path)
    MISFOLD_RETURN_IF_ERROR(RemoveFinding(stored.path));
  return status;
}

}  // namespace

Path UnfinishedFolder(const Path& out) { return out / "unfinished"; }

absl::StatusOr<Path> KeepUnfinished(const Path& out, const TargetInfo& target,
                                    const CheckedCase& checked) {
  const uint64_t hash =
      Mix(Fingerprint(checked.graph), StableHash(OptionsText(checked.options)));
  const Path folder =
      UnfinishedFolder(out) / absl::StrCat(absl::Hex(hash, absl::kZeroPad16));
  MISFOLD_RETURN_IF_ERROR(WriteFinding(
      folder,
      PlainFinding(target, checked.graph, checked.options, checked.outcome)));
  return folder;
}

absl::StatusOr<int64_t> FinishUnfinished(const Path& out, Target& target,
                                         const Options& given,
                                         Investigator& investigator,
                                         const Warn& warn) {
  if (!IsFolder(UnfinishedFolder(out))) return 0;
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<StoredFinding> cases,
                           ReadFindings(UnfinishedFolder(out), warn));
  int64_t left = 0;
  for (const StoredFinding& stored : cases) {
    absl::StatusOr<std::string> obstacle = WithinMemory("reducing it", [&] {
      return FinishCase(out, stored, target, given, investigator);
    });
    if (absl::IsResourceExhausted(obstacle.status()))
      obstacle = std::string(obstacle.status().message());
    if (absl::IsCancelled(obstacle.status())) {
      ++left;
    } else if (!obstacle.ok()) {
      return obstacle.status();
    } else if (obstacle->empty()) {
      MISFOLD_RETURN_IF_ERROR(RemoveFinding(stored.path));
    } else {
      warn(
          absl::StrCat(stored.path.string(), " stays unfinished: ", *obstacle));
    }
  }
  return left;
}

}  // namespace misfold
