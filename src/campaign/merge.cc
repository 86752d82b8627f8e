#include "campaign/merge.h"

#include <set>

#include "reduce/cost.h"
#include "support/status.h"
#include "targets/options.h"

namespace misfold {
namespace {

void Absorb(Finding& kept, Finding other) {
  if (std::pair(other.options.size(), CostOf(other.graph)) <
      std::pair(kept.options.size(), CostOf(kept.graph)))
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
  for (const Path& folder : folders) {
    MISFOLD_ASSIGN_OR_RETURN(std::vector<StoredFinding> findings,
                             ReadFindings(folder));
    if (!seen.insert(std::filesystem::weakly_canonical(folder / "")).second)
      continue;
    for (StoredFinding& stored : findings) {
      // A planted fault is one defect, in whichever form each shard met it.
      const auto [entry, is_new] = merged.try_emplace(
          IsPlanted(stored.finding) ? OptionsText(stored.finding.options)
                                    : stored.finding.id,
          stored.finding);
      if (!is_new) Absorb(entry->second, std::move(stored.finding));
    }
    // A campaign that was killed early has no summary.
    if (!Exists(folder / "summary.json")) continue;
    MISFOLD_ASSIGN_OR_RETURN(const Summary summary, ReadSummary(folder));
    result.summary.Add(summary);
    result.summary.target = summary.target;
    result.summary.seed = summary.seed;
  }
  MISFOLD_ASSIGN_OR_RETURN(const Descriptor lock, LockFolder(out));
  MISFOLD_RETURN_IF_ERROR(MakeFolder(out / "findings"));
  for (auto& [key, finding] : merged) {
    MISFOLD_RETURN_IF_ERROR(
        WriteFinding(out / "findings" / finding.id, finding));
    result.summary.findings[finding.id] = finding.hits;
    result.findings.push_back(std::move(finding));
  }
  absl::c_stable_sort(result.findings, [](const Finding& a, const Finding& b) {
    return a.verdict.kind > b.verdict.kind;
  });
  MISFOLD_RETURN_IF_ERROR(WriteSummary(out, result.summary));
  return result;
}

}  // namespace misfold
