// Learns which graphs are not worth running. One sort would repeat a known
// crash or hang, which takes as long as hundreds of graphs. The other has an op
// that the target always skips, such as one without a kernel.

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
  // Whether to leave this graph out. A few such graphs still run, in case the
  // prediction is wrong.
  bool Avoids(const Graph& graph, const Options& options, Random& random) const;

 private:
  struct Record {
    int64_t runs = 0;
    int64_t failures = 0;
  };

  std::optional<uint64_t> RiskKey(const Graph& graph,
                                  const Options& options) const;

  Ledger::Sketches sketches_;
  // The known crashes and hangs. Each has a bit mask of the ops in its pattern,
  // which rules most graphs out quickly.
  std::vector<std::pair<uint64_t, const Ledger::Sketch*>> costly_;
  // How often graphs failed that contain the pattern of a crash or hang, by
  // their kinds of attribute.
  absl::flat_hash_map<uint64_t, Record> risks_;
  // How often graphs were skipped, for each kind of node that was ever in a
  // skipped graph.
  absl::flat_hash_map<uint64_t, Record> declines_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_AVOIDANCE_H_
