// Graphs to mutate: the user's seeds, and those that showed a new kind of
// rewrite.

#ifndef MISFOLD_CAMPAIGN_CORPUS_H_
#define MISFOLD_CAMPAIGN_CORPUS_H_

#include <functional>
#include <mutex>

#include "absl/container/flat_hash_set.h"
#include "gen/feedback.h"
#include "support/files.h"
#include "targets/target.h"

namespace misfold {

struct Seed {
  Graph graph;
  // Those under which it showed its rewrite.
  Options options;
};

class Corpus {
 public:
  static constexpr size_t kMostLoadedSeeds = 4096;
  static constexpr size_t kMostSeedsOfSite = 8;

  // Reads the graphs in a folder; large ones are cut into small pieces. A file
  // that cannot be read is left out, with a warning.
  absl::Status Load(const Path& folder,
                    const std::function<void(const std::string&)>& warn);

  // Loaded seeds are run once as they are, before anything is generated.
  std::shared_ptr<const Seed> TakeUntried();
  // Null while there are none.
  std::shared_ptr<const Seed> Pick(Random& random) const;

  // Keeps the graph if one of its features is new.
  void Offer(const Graph& graph, const Options& options,
             const Features& features);

 private:
  mutable std::mutex mutex_;
  using Seeds = std::vector<std::shared_ptr<const Seed>>;
  // Each site gets an even share of the mutations, however many seeds it has.
  struct Pool {
    absl::flat_hash_map<uint64_t, size_t> index_of_site;
    std::vector<Seeds> sites;
  };
  Seeds loaded_;
  size_t untried_ = 0;
  Pool merges_;
  Pool others_;
  absl::flat_hash_set<uint64_t> features_;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_CORPUS_H_
