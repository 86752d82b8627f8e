// Graphs to mutate: the user's seeds, and those that showed a new kind of
// rewrite.

#ifndef MISFOLD_SEARCH_CORPUS_H_
#define MISFOLD_SEARCH_CORPUS_H_

#include <memory>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "search/corpus_folder.h"
#include "search/feedback.h"
#include "support/random.h"

namespace misfold {

class Corpus {
 public:
  static constexpr size_t kMostSeedsOfSite = 24;

  // Shard `number` of `count` runs its share of the seeds once as they are,
  // before anything is generated. All shards mutate all of them.
  void Load(std::vector<StoredSeed> seeds, int number, int count);
  std::shared_ptr<const Seed> TakeUntried();
  // Null while there are none.
  std::shared_ptr<const Seed> Pick(Random& random) const;
  // Keeps the graph if no earlier seed showed the same kind of rewrite.
  void Offer(const Graph& graph, const Options& options,
             const Feature& feature);
  // The seeds that were kept since the last call.
  std::vector<GrownSeed> TakeUnsaved();

 private:
  using Seeds = std::vector<std::shared_ptr<const Seed>>;
  // Seeds are grouped by the ops that were rewritten (Feature::site). Each
  // group gets an equal share of the mutations, however many seeds it has.
  struct Pool {
    absl::flat_hash_map<uint64_t, size_t> index_of_site;
    std::vector<Seeds> sites;
  };

  mutable std::mutex mutex_;
  Seeds loaded_;
  Seeds untried_;
  Pool merges_;
  Pool others_;
  absl::flat_hash_set<uint64_t> features_;
  std::vector<GrownSeed> unsaved_;
};

}  // namespace misfold

#endif  // MISFOLD_SEARCH_CORPUS_H_
