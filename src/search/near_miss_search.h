// Tries the near misses (gen/near_misses.h) of each graph that a target
// rewrites. It first makes every single change in turn. If the rewrite still
// fires on a changed graph, it changes that graph further.

#ifndef MISFOLD_SEARCH_NEAR_MISS_SEARCH_H_
#define MISFOLD_SEARCH_NEAR_MISS_SEARCH_H_

#include <deque>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gen/near_misses.h"
#include "search/corpus_folder.h"
#include "triage/effect.h"

namespace misfold {

// Which part of the work one of several jobs does.
struct Share {
  int number = 0;
  int count = 1;
};

class NearMissSearch {
 public:
  struct Candidate {
    Seed seed;
    // To be given back to Learn.
    int origin;
  };
  // The origin of a graph that was made elsewhere.
  static constexpr int kElsewhere = -1;

  // Whether the search must know which rules fire on a graph of this origin.
  static bool NeedsRules(int origin) { return origin < kElsewhere; }

  NearMissSearch(Generator& generator, Random& random, Share share)
      : generator_(generator), random_(random), share_(share) {}

  // Each is run as it is, before any near miss.
  void AddMotifs(absl::Span<const Graph> motifs);
  // Tries each under these options too, and searches around it there if that
  // fires a rule that has no search yet.
  void AddMotifs(absl::Span<const Graph> motifs, const Options& options);

  // Returns nothing if no motif is left to try and no graph has been rewritten.
  std::optional<Candidate> Next();

  // `is_right` says that the graph was judged, and showed no difference.
  void Learn(int origin, const Graph& graph, const Options& options,
             const Answer& answer, bool is_right);

  // Adds to what the search of `origin` has cost. Those that have cost least
  // then go first.
  void Charge(int origin, int64_t work) {
    if (origin >= 0) walks_[origin].work += work * walks_[origin].price;
  }

 private:
  static constexpr int kMotif = -2;
  static constexpr int kVariant = -3;
  static constexpr int kUnderOptions = -4;

  // The search around one graph.
  struct Walk {
    Seed root;
    Effect effect;
    // This job's single changes that are still to be tried, once they are
    // listed.
    std::optional<std::vector<Change>> singles;
    // Of a random root, most ops have no part in the rule. These pairs of them
    // are tried first, and one that fires `rule` becomes the root.
    std::vector<Graph> pairs;
    std::string rule;
    // Near misses on which the rewrite still fires, and is correct.
    std::vector<Graph> frontier;
    int64_t arrivals = 0;
    int64_t work = 0;
    // What each unit of its work is charged at.
    int price = 1;
  };

  // Its work, which counts more once it has no single change left.
  static int64_t Debt(const Walk& walk);
  bool StartWalk(const Seed& seed, const Answer& answer, bool is_variant);
  std::string RarestRule(const Answer& answer) const;
  std::optional<Graph> NextSingle(Walk& walk);
  std::optional<Graph> NextFurther(const Walk& walk);

  Generator& generator_;
  Random& random_;
  Share share_;
  std::deque<Candidate> untried_;
  std::vector<Walk> walks_;
  absl::flat_hash_map<std::string, int64_t> times_fired_;
  absl::flat_hash_map<std::string, int> walks_of_rule_;
};

}  // namespace misfold

#endif  // MISFOLD_SEARCH_NEAR_MISS_SEARCH_H_
