// Deduplicates failures. For each defect in a failing graph, it either counts a
// hit on a known finding, or reduces the graph and records a new one.

#ifndef MISFOLD_CAMPAIGN_INVESTIGATOR_H_
#define MISFOLD_CAMPAIGN_INVESTIGATOR_H_

#include "campaign/caching_target.h"
#include "campaign/ledger.h"
#include "reduce/cut.h"
#include "reduce/reducer.h"

namespace misfold {

class Investigator {
 public:
  struct Config {
    bool strict = false;
    int64_t seed = 0;
    // Seconds since the campaign began.
    std::function<double()> clock;
    // Its `met_other` is ignored, since the investigator sets that itself.
    ReduceHooks hooks;
    // Whether to ignore a difference that is only an estimate, and not proved.
    bool needs_proof = false;
  };

  Investigator(Target& target, Ledger& ledger, Config config)
      : target_(target), ledger_(ledger), config_(std::move(config)) {}

  // `specimen` must fail. Returns Cancelled if the hooks or the target stopped
  // the work before each of its defects had an id.
  absl::Status Investigate(Specimen specimen);
  // After Investigate returned Cancelled: the case to resume from.
  const Specimen& unfinished() const { return unfinished_; }

  bool Failing(const Specimen& specimen) const {
    const Verdict& verdict = specimen.outcome.verdict;
    const bool is_estimated =
        verdict.basis == Basis::kEstimate && !verdict.wrong.empty();
    return Fails(verdict.kind, config_.strict) &&
           !(config_.needs_proof && is_estimated);
  }

 private:
  // A known defect in a specimen. `rest` is set if the graph still fails with
  // that defect's ops cut out.
  struct Explanation {
    std::string id;
    std::optional<Specimen> rest;
  };

  // Like Reduce, but returns Cancelled if it was stopped, and not the best case
  // so far.
  absl::StatusOr<Specimen> ReduceWholly(Specimen specimen, Depth depth,
                                        const ReduceHooks& hooks);
  void CountHit(const std::string& id);
  // For a large graph, finds its repair (campaign/repair.h), and sets `hooks`
  // so that reduction keeps it. Returns the repair's key, or an empty string.
  absl::StatusOr<std::string> HoldToRepair(const Specimen& specimen,
                                           ReduceHooks& hooks);
  absl::Status Resolve(Specimen specimen, int depth);
  // Counts a hit for each known defect in the specimen, and cuts it out.
  // Returns what still fails after that, if anything does.
  absl::StatusOr<std::optional<Specimen>> PeelKnown(Specimen specimen);
  absl::StatusOr<std::optional<Explanation>> Explain(
      const Specimen& specimen, const Ledger::Sketch& known);
  absl::StatusOr<bool> Confirms(const Cutter& cutter, const NodeIds& match,
                                Options options, const Ledger::Sketch& known);
  absl::Status OfferPlainerCase(const Specimen& specimen,
                                const std::string& id);
  bool CountAsErratic(const Ledger::Sketch& sketch);
  absl::Status Record(const Specimen& reduced, const Pattern& coarse);
  absl::Status FoldExplainedFindings(const Ledger::Sketch& cause);

  CachingTarget target_;
  Ledger& ledger_;
  Config config_;
  std::vector<std::string> ids_;
  double seen_at_ = 0;
  Specimen unfinished_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_INVESTIGATOR_H_
