// Learns which graphs are not worth running, and lets few of them through. Some
// still run, in case the prediction is wrong or they show another defect.

#ifndef MISFOLD_SEARCH_THROTTLE_H_
#define MISFOLD_SEARCH_THROTTLE_H_

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "support/random.h"
#include "triage/defect_index.h"

namespace misfold {

class Throttle {
 public:
  enum class Waste {
    // An op that the target always skips, such as one without a kernel.
    kSkip,
    // A known crash or hang, which takes as long as hundreds of graphs.
    kCrash,
    // Any known defect, if the target is only quick on large batches. Each
    // failing graph is run again alone, several times.
    kRepeat,
    // A known defect that hurts few users (findings/rank.h).
    kMinorDefect
  };

  // Graphs with the same key are expected to fare alike.
  struct Risk {
    Waste waste;
    uint64_t key;
    bool operator==(const Risk&) const = default;
  };
  using Risks = std::vector<Risk>;

  explicit Throttle(const Costs& costs) : costs_(costs) {}

  void SetKnownDefects(const DefectIndex::Signatures& signatures);
  Risks RisksOf(const Graph& graph, const Options& options) const;

  // A near miss contains the pattern of every known defect of its rewrite, so
  // only kRepeat, whose keys are the finest, holds one back.
  bool HoldsBack(const Risks& risks, bool is_near_miss, Random& random) const;
  void Learn(const Risks& risks, const Answer& answer, bool has_failed);

 private:
  struct Watched {
    Waste waste;
    // A bit for each op of its pattern, which rules most graphs out quickly.
    uint64_t ops;
    const DefectIndex::Signature* known;
  };
  struct Record {
    int64_t runs = 0;
    int64_t wasted = 0;
  };

  Costs costs_;
  DefectIndex::Signatures signatures_;
  std::vector<Watched> watched_;
  absl::flat_hash_map<uint64_t, Record> records_;
};

}  // namespace misfold

#endif  // MISFOLD_SEARCH_THROTTLE_H_
