// The fuzzing loop.

#ifndef MISFOLD_CAMPAIGN_CAMPAIGN_H_
#define MISFOLD_CAMPAIGN_CAMPAIGN_H_

#include <functional>
#include <optional>

#include "absl/time/time.h"
#include "campaign/summary.h"
#include "findings/finding.h"
#include "gen/generator.h"
#include "search/motifs.h"
#include "targets/registry.h"

namespace misfold {

struct CampaignConfig {
  // Called once for each job.
  std::function<absl::StatusOr<OpenedTarget>()> open_target;
  // The campaign ends at whichever of these comes first.
  absl::Duration time = absl::InfiniteDuration();
  std::optional<int64_t> runs;
  std::optional<int64_t> max_findings;

  int64_t seed = 0;
  int shard = 0;
  int shard_count = 1;
  int jobs = 1;
  Path out;
  // By default, corpus/ in `out`.
  Path corpus;
  Path baseline;
  GeneratorConfig generator;
  bool strict = false;
  bool feedback = true;
  // Models to take motifs from, in place of those that are built in.
  std::vector<Path> like;
  // Which of the built-in motifs are used.
  MotifSet motifs = MotifSet::kAll;
  // Whether to reduce the defects of reproducers/ like any other.
  bool rediscovers = false;
  // Whether to try a proof of each rewrite.
  bool proves = false;
};

// The On... methods are called from any thread, but one at a time.
// `interrupted` may be called concurrently.
class CampaignObserver {
 public:
  virtual ~CampaignObserver() = default;
  virtual void OnProgress(const Summary& /*so_far*/, int64_t /*new_findings*/) {
  }
  virtual void OnFinding(const Finding& /*finding*/) {}
  virtual void OnNotice(const std::string& /*message*/) {}
  virtual bool interrupted() const { return false; }
};

struct CampaignResult {
  Summary summary;
  // The defects that the run hit and that are not in the baseline, worst first.
  std::vector<Finding> findings;
  // Set by a merge. A gap is a shard or finding that could not be used, so the
  // result is not a pass. Warnings are lesser problems.
  std::vector<std::string> gaps;
  std::vector<std::string> warnings;
};

// Whether the run showed too little to pass, even if it found nothing new.
bool IsInconclusive(const CampaignResult& result);

// Writes findings as they come, and the corpus and summary.json every few
// seconds.
absl::StatusOr<CampaignResult> RunCampaign(const CampaignConfig& config,
                                           CampaignObserver& observer);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_CAMPAIGN_H_
