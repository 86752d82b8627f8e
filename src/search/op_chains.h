// Enumerates the pairs and triples of ops, so that each is tried without
// relying on chance. It also records which pairs were tried.

#ifndef MISFOLD_SEARCH_OP_CHAINS_H_
#define MISFOLD_SEARCH_OP_CHAINS_H_

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "gen/generator.h"

namespace misfold {

class OpChains {
 public:
  OpChains(Generator& generator, Random& random);

  // A graph that chains the next pair or triple. It prefers kinds of attribute
  // and of shared operands that those ops have not had yet. Nothing if the ops
  // cannot be chained.
  std::optional<Graph> Next(Random& random);

  // Notes the producers and consumers in any graph that is run.
  void Record(const Graph& graph);
  // As "producer -> consumer". Some cannot occur, because their types do not
  // match.
  std::set<std::string> UntriedPairs() const;

 private:
  // Visits each number below `count` once in a round, in a scattered order.
  struct Round {
    int64_t Next(int64_t count);
    int64_t position;
  };

  size_t PairIndex(const Op* producer, const Op* consumer) const;

  Generator& generator_;
  // Elementwise ops are many and alike, so triples leave them out.
  std::vector<const Op*> structural_;
  Round pairs_;
  Round triples_;
  absl::flat_hash_set<uint64_t> kinds_;
  std::vector<bool> tried_;
};

}  // namespace misfold

#endif  // MISFOLD_SEARCH_OP_CHAINS_H_
