// Each failing graph is run again alone, several times. For a target that is
// only quick on large batches, that takes as long as dozens of graphs. So this
// learns which graphs are likely to repeat a known defect, whatever its kind.

#ifndef MISFOLD_CAMPAIGN_REPEATS_H_
#define MISFOLD_CAMPAIGN_REPEATS_H_

#include "absl/container/flat_hash_map.h"
#include "campaign/ledger.h"
#include "support/random.h"

namespace misfold {

class Repeats {
 public:
  // For a target with small batches it avoids nothing.
  explicit Repeats(int batch_size);

  void SetKnownDefects(const Ledger::Sketches& sketches);
  void Learn(const Graph& graph, bool has_failed);
  // Some such graphs still run, since they may show another defect.
  bool Avoids(const Graph& graph, Random& random) const;

 private:
  struct Record {
    int64_t runs = 0;
    int64_t failures = 0;
  };

  // One for each known pattern in the graph. It tells apart the types and the
  // kinds of attribute of the matched ops.
  std::vector<uint64_t> KeysOf(const Graph& graph) const;

  bool is_on_;
  // Each with a bit mask of its ops, which rules most graphs out quickly.
  std::vector<std::pair<uint64_t, Pattern>> patterns_;
  absl::flat_hash_map<uint64_t, Record> records_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_REPEATS_H_
