// Learns which graphs are not worth running. One sort would repeat a known
// crash or hang, which takes as long as hundreds of graphs. The second has an
// op that the target always skips, such as one without a kernel. The third
// would repeat a known defect that hurts few users (findings/rank.h).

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
  // Call it after Learn, if the graph fails in any way.
  void LearnFailure(const Graph& graph, const Options& options);
  // Whether to leave this graph out. A few such graphs still run, in case the
  // prediction is wrong.
  bool Avoids(const Graph& graph, const Options& options, Random& random) const;

 private:
  struct Record {
    int64_t runs = 0;
    int64_t failures = 0;
  };

  // Known defects. Each has a bit mask of the ops in its pattern, which rules
  // most graphs out quickly.
  using Defects = std::vector<std::pair<uint64_t, const Ledger::Sketch*>>;

  static std::optional<uint64_t> RiskKey(const Defects& defects,
                                         const Graph& graph,
                                         const Options& options);

  Ledger::Sketches sketches_;
  // The known crashes and hangs, and the other defects that hurt few.
  Defects costly_;
  Defects minor_;
  // How often graphs failed that contain the pattern of one of those, by
  // their kinds of attribute.
  absl::flat_hash_map<uint64_t, Record> risks_;
  // How often graphs were skipped, for each kind of node that was ever in a
  // skipped graph.
  absl::flat_hash_map<uint64_t, Record> declines_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_AVOIDANCE_H_
