// One thread of a campaign, with a target of its own.

#ifndef MISFOLD_CAMPAIGN_JOB_H_
#define MISFOLD_CAMPAIGN_JOB_H_

#include "campaign/corpus.h"
#include "campaign/investigator.h"
#include "campaign/summary.h"
#include "gen/generator.h"

namespace misfold {

class Job {
 public:
  struct Config {
    GeneratorConfig generator;
    // Options that are not varied.
    Options options;
    bool feedback = true;
    // Different for each seed, shard and job.
    uint64_t stream = 0;
    Investigator::Config investigator;
  };

  Job(Target& target, Ledger& ledger, Corpus& corpus, Config config);

  // Makes, runs and judges this many graphs, and gives their counts.
  absl::StatusOr<Summary> RunBatch(int count);

 private:
  Seed NextSeed();
  std::optional<Seed> Mutant();
  // Whether the graph is too likely to repeat a known crash or hang, which
  // costs as much as hundreds of graphs.
  bool RepeatsCostlyDefect(const Seed& seed);
  absl::Status Evaluate(const Request& request, const Answer& answer,
                        Summary& counts);

  Target& target_;
  Ledger& ledger_;
  Corpus& corpus_;
  Config config_;
  Random random_;
  Generator generator_;
  Investigator investigator_;
  int64_t made_ = 0;
  Ledger::Sketches sketches_;

  // How often graphs that hold a costly defect's pattern, with these kinds of
  // attribute, were run and how often they failed.
  struct Risk {
    int64_t runs = 0;
    int64_t failures = 0;
  };
  std::optional<uint64_t> RiskKey(const Graph& graph,
                                  const Options& options) const;
  absl::flat_hash_map<uint64_t, Risk> risks_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_JOB_H_
