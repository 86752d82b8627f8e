#include "campaign/merge.h"

#include <unistd.h>

#include <set>

#include "campaign/shards.h"
#include "findings/rank.h"
#include "findings/store.h"
#include "reduce/cost.h"
#include "support/status.h"
#include "targets/options.h"
#include "triage/unfinished.h"

namespace misfold {
namespace {

void Absorb(Finding& kept, Finding other) {
  if (std::tuple(RankOf(kept), other.options.size(), CostOf(other.graph)) <
      std::tuple(RankOf(other), kept.options.size(), CostOf(kept.graph)))
    std::swap(kept, other);
  kept.hits += other.hits;
  kept.first_seen_s = std::min(kept.first_seen_s, other.first_seen_s);
  if (kept.note.empty()) kept.note = other.note;
}

}  // namespace

absl::StatusOr<CampaignResult> MergeCampaigns(const std::vector<Path>& folders,
                                              const Path& out) {
  CampaignResult result;
  std::map<std::string, Finding> merged;
  std::set<Path> seen;
  std::vector<Path> shards;
  std::vector<StoredFinding> unfinished;
  const auto add_gap = [&](const std::string& gap) {
    result.gaps.push_back(gap);
  };
  for (const Path& folder : folders) {
    std::error_code error;
    const Path canonical = std::filesystem::canonical(folder, error);
    if (!error && !seen.insert(canonical).second) continue;
    shards.push_back(folder);
    MISFOLD_ASSIGN_OR_RETURN(std::vector<StoredFinding> findings,
                             ReadFindings(folder, add_gap));
    for (StoredFinding& stored : findings) {
      // Shards may have found one planted fault under different ids. Keep one
      // finding for them all.
      const auto [entry, is_new] = merged.try_emplace(
          IsPlanted(stored.finding) ? OptionsText(stored.finding.options)
                                    : stored.finding.id,
          stored.finding);
      if (!is_new) Absorb(entry->second, std::move(stored.finding));
    }
    if (!IsFolder(UnfinishedFolder(folder))) continue;
    MISFOLD_ASSIGN_OR_RETURN(std::vector<StoredFinding> cases,
                             ReadFindings(UnfinishedFolder(folder), add_gap));
    absl::c_move(cases, std::back_inserter(unfinished));
  }
  AddShards(shards, result);
  MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock, LockFolder(out));
  MISFOLD_RETURN_IF_ERROR(MakeFolder(out / "findings"));
  std::set<std::string> names;
  for (auto& [path, kept] : unfinished) {
    // It has no id yet; the reader gave it its folder's name.
    const std::string name = std::exchange(kept.id, "");
    names.insert(name);
    MISFOLD_RETURN_IF_ERROR(WriteFinding(UnfinishedFolder(out) / name, kept));
  }
  result.summary.unfinished = std::ssize(names);
  for (auto& [key, finding] : merged) {
    // A flush for each file would take most of the time. The shards still have
    // a new finding, so only one that replaces another must be durable.
    const Path folder = out / "findings" / finding.id;
    MISFOLD_RETURN_IF_ERROR(
        WriteFinding(folder, finding, /*durable=*/Exists(folder)));
    result.summary.findings[finding.id] = finding.hits;
    result.findings.push_back(std::move(finding));
  }
  absl::c_stable_sort(result.findings, [](const Finding& a, const Finding& b) {
    return RankOf(a) > RankOf(b);
  });
  if (syncfs(lock.number()) != 0) return FileError("write", out);
  MISFOLD_RETURN_IF_ERROR(WriteSummary(out, result.summary));
  return result;
}

}  // namespace misfold
