// Turns a failing graph into hits on known defects, and findings of new ones.

#ifndef MISFOLD_CAMPAIGN_INVESTIGATOR_H_
#define MISFOLD_CAMPAIGN_INVESTIGATOR_H_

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
    // `met_other` is the investigator's own.
    ReduceHooks hooks;
    // Whether a difference that is only estimated counts as none.
    bool needs_proof = false;
  };

  Investigator(Target& target, Ledger& ledger, Config config)
      : target_(target), ledger_(ledger), config_(std::move(config)) {}

  // `specimen` must fail. Cancelled if the hooks or the target stopped the work
  // before each of its defects had an id.
  absl::Status Investigate(Specimen specimen);
  // After Cancelled: the case to go on from.
  const Specimen& unfinished() const { return unfinished_; }

  bool Failing(const Specimen& specimen) const {
    const Verdict& verdict = specimen.outcome.verdict;
    const bool is_estimated =
        verdict.basis == Basis::kEstimate && !verdict.wrong.empty();
    return Fails(verdict.kind, config_.strict) &&
           !(config_.needs_proof && is_estimated);
  }

 private:
  // What is left of a specimen without one defect.
  struct Explanation {
    std::string id;
    std::optional<Specimen> rest;
  };

  // As Reduce, but a reduction that was stopped is Cancelled.
  absl::StatusOr<Specimen> ReduceWholly(Specimen specimen, Depth depth,
                                        const ReduceHooks& hooks);
  void CountHit(const std::string& id);
  absl::StatusOr<Specimen> WithoutFolding(Specimen specimen);
  // Gives the key of the repair of a long pattern, or empty.
  absl::StatusOr<std::string> HoldToRepair(const Specimen& specimen,
                                           ReduceHooks& hooks);
  absl::Status Resolve(Specimen specimen, int depth);
  // Counts the known defects in the specimen. Nothing if they explain all of
  // it.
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

  Target& target_;
  Ledger& ledger_;
  Config config_;
  std::vector<std::string> ids_;
  double seen_at_ = 0;
  Specimen unfinished_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_INVESTIGATOR_H_
