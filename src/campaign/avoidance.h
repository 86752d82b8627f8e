// Learns which graphs are not worth running: those that repeat a known crash or
// hang, which costs as much as hundreds of graphs, and those that the target
// declines.

#ifndef MISFOLD_CAMPAIGN_AVOIDANCE_H_
#define MISFOLD_CAMPAIGN_AVOIDANCE_H_

#include <optional>

#include "absl/container/flat_hash_map.h"
#include "campaign/ledger.h"
#include "support/random.h"

namespace misfold {

class Avoidance {
 public:
  void SetKnownDefects(const Ledger::Sketches& sketches);
  void Learn(const Graph& graph, const Options& options, const Answer& answer);
  // A few such graphs still run, in case the lesson was wrong.
  bool Avoids(const Graph& graph, const Options& options, Random& random) const;

 private:
  struct Record {
    int64_t runs = 0;
    int64_t failures = 0;
  };

  std::optional<uint64_t> RiskKey(const Graph& graph,
                                  const Options& options) const;

  Ledger::Sketches sketches_;
  // With a bit for each op of the pattern, which rules most graphs out quickly.
  std::vector<std::pair<uint64_t, const Ledger::Sketch*>> costly_;
  // For graphs that hold a costly defect's pattern, by their kinds of
  // attribute.
  absl::flat_hash_map<uint64_t, Record> risks_;
  // For each kind of node that was ever in a declined graph.
  absl::flat_hash_map<uint64_t, Record> declines_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_AVOIDANCE_H_
