#include "campaign/shards.h"

#include "absl/strings/str_join.h"

namespace misfold {
namespace {

struct Shard {
  std::string folder;
  Summary summary;
};

void CheckTargets(const std::vector<Shard>& shards, CampaignResult& result) {
  std::vector<std::string> targets;
  Counts counts;
  for (const Shard& shard : shards) {
    if (counts[shard.summary.target]++ == 0)
      targets.push_back(shard.summary.target);
  }
  absl::c_stable_sort(targets, [&](const std::string& a, const std::string& b) {
    return counts[a] > counts[b];
  });
  result.summary.target = absl::StrJoin(targets, ", ");
  for (const auto& [folder, summary] : shards) {
    if (summary.target != targets[0])
      result.warnings.push_back(
          absl::StrCat(folder, " is from another target: ", summary.target,
                       ", not ", targets[0]));
  }
}

void CheckNumbers(const std::vector<Shard>& shards, CampaignResult& result) {
  constexpr size_t kMostNamed = 16;
  std::map<int64_t, std::set<int64_t>> numbers_by_count;
  for (const Shard& shard : shards)
    numbers_by_count[shard.summary.shard_count].insert(shard.summary.shard);
  for (const auto& [count, numbers] : numbers_by_count) {
    // Shards may be counted from 0 or from 1.
    const int64_t first = numbers.contains(count) && !numbers.contains(0);
    std::vector<std::string> absent;
    for (int64_t i = 0; i < count && absent.size() <= kMostNamed; ++i) {
      if (numbers.contains(first + i)) continue;
      absent.push_back(absent.size() < kMostNamed
                           ? absl::StrCat(first + i, "/", count)
                           : "...");
    }
    if (!absent.empty())
      result.warnings.push_back(
          absl::StrCat(absent.size() == 1 ? "shard " : "shards ",
                       absl::StrJoin(absent, ", "),
                       absent.size() == 1 ? " is" : " are", " absent"));
  }
}

}  // namespace

void AddShards(const std::vector<Path>& folders, CampaignResult& result) {
  std::vector<Shard> shards;
  for (const Path& folder : folders) {
    const std::string name = folder.string();
    if (!Exists(folder / "summary.json")) {
      result.gaps.push_back(absl::StrCat(
          name, " has no summary.json: its campaign died early, or never ran"));
      continue;
    }
    const absl::StatusOr<Summary> summary = ReadSummary(folder);
    if (!summary.ok()) {
      result.gaps.push_back(absl::StrCat(
          summary.status().message(), "; what this shard checked is unknown"));
      continue;
    }
    const std::string share =
        absl::StrCat(summary->checked, " of ", summary->graphs, " graphs");
    if (CheckedTooLittle(*summary)) {
      result.gaps.push_back(absl::StrCat(name, " checked only ", share));
    } else if (!summary->untried_pairs) {
      // Only a job that reaches its end says which pairs it left untried.
      result.warnings.push_back(absl::StrCat(
          name, " died or is still running; it had checked ", share));
    }
    result.summary.Add(*summary);
    result.summary.seed = summary->seed;
    shards.push_back({name, *summary});
  }
  CheckTargets(shards, result);
  CheckNumbers(shards, result);
}

}  // namespace misfold
