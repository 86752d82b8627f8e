// One thread of a campaign, with a target of its own.

#ifndef MISFOLD_CAMPAIGN_JOB_H_
#define MISFOLD_CAMPAIGN_JOB_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "campaign/summary.h"
#include "gen/generator.h"
#include "search/code_search.h"
#include "search/corpus.h"
#include "search/near_miss_search.h"
#include "search/op_chains.h"
#include "search/throttle.h"
#include "targets/metered_target.h"
#include "triage/defect_index.h"
#include "triage/investigator.h"

namespace misfold {

class Job {
 public:
  struct Config {
    GeneratorConfig generator;
    // Options that are not varied.
    Options options;
    bool feedback = true;
    bool proves = false;
    // Different for each seed, shard and job.
    uint64_t stream = 0;
    Investigator::Config investigator;
    // The campaign's folder, for unfinished cases.
    Path out;
    // They must outlive the job.
    absl::Span<const Graph> motifs;
    // The share of its work, in percent, that goes to them and their near
    // misses.
    int motif_percent = 0;
    Share share;
  };

  Job(Target& target, DefectIndex& defects, Corpus& corpus, Config config);

  // How many graphs the next batch should have.
  int NextBatchSize() const;

  // Makes, runs and judges this many graphs, and gives their counts. If the
  // campaign is stopped, graphs that did not run are not counted.
  absl::StatusOr<Summary> RunBatch(int count);

  // Reduces the failing cases that an earlier run left unfinished.
  absl::StatusOr<Summary> FinishEarlierCases(const Warn& warn);

  std::set<std::string> UntriedPairs() const {
    return op_chains_.UntriedPairs();
  }

 private:
  struct Candidate : NearMissSearch::Candidate {
    Throttle::Risks risks;
    // Set in the search of generated code.
    std::optional<Graph> plain;
  };

  struct Search {
    Throttle throttle;
    // What it has taken so far, with its reductions (see Costs).
    int64_t cost = 0;
  };

  // Whether the next batch belongs to `runs_`.
  bool SearchesRuns() const;
  Candidate NextProgram();
  Candidate NextSharded(int devices);
  Candidate NextSeed();
  // With the user's options, in the target's form. Nothing if it is not to run.
  std::optional<Candidate> Admit(Seed seed, int origin, Throttle& throttle);
  std::optional<Seed> Mutant();
  Seed Fresh();
  // These two return why the graph was skipped, if it was.
  absl::StatusOr<Skip> Evaluate(const Request& request, const Answer& answer,
                                const Candidate& candidate, Search& search,
                                Summary& counts);
  absl::StatusOr<Skip> FollowUp(const Request& request, const Answer& answer,
                                const Verdict& verdict, Summary& counts);
  absl::Status SetAside(const CheckedCase& checked, Summary& counts);
  // Counts the time since the last call.
  void EndLap(const std::string& phase, Summary& counts);
  void LearnFrom(const Request& request, const Graph& rewritten,
                 Summary& counts);

  Target& target_;
  DefectIndex& defects_;
  Corpus& corpus_;
  Config config_;
  Random random_;
  Generator generator_;
  OpChains op_chains_;
  NearMissSearch near_misses_;
  // Counted in nodes, since a motif costs more than a random graph.
  int64_t motif_work_ = 0;
  int64_t all_work_ = 0;
  bool has_seen_rewrite_ = false;
  CodeSearch code_search_;
  // The number of devices that the user asked for, or 0.
  int devices_ = 0;
  Search passes_;
  // The search of how graphs are run: as generated code, or on several devices.
  Search runs_;
  MeteredTarget investigated_;
  Investigator investigator_;
  int64_t made_ = 0;
  absl::Time lap_start_;
  absl::flat_hash_set<uint64_t> rewrites_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_JOB_H_
