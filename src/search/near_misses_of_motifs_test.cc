// Seeded property: whatever the search makes of a motif is a valid graph.

#include "dialects/list.h"
#include "gen/generator.h"
#include "gen/mutator.h"
#include "gen/near_misses.h"
#include "inputs/inputs.h"
#include "ir/edit.h"
#include "ir/verifier.h"
#include "search/motifs.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Goes a few changes away from `graph`, and gives how many it made.
int WalkAway(Graph graph, Generator& generator, Random& random) {
  constexpr int kAttempts = 10;
  int made = 0;
  std::vector<Change> changes = SingleChanges(graph);
  for (int attempt = 0; attempt < kAttempts && !changes.empty(); ++attempt) {
    // The last few change the whole graph: its types, sizes and rank.
    const Change& change =
        random.Percent(25)
            ? changes[changes.size() - 1 -
                      random.Below(std::min<int64_t>(std::ssize(changes), 3))]
            : random.Pick(changes);
    const bool mutates = random.Percent(15);
    std::optional<Graph> next =
        mutates ? Mutate(generator, graph, random) : Changed(graph, change);
    if (!next) continue;
    EXPECT_EQ(Verify(*next), absl::OkStatus())
        << (mutates ? "a mutation" : change.text) << "\n"
        << OwnText(graph);
    if (testing::Test::HasFailure()) break;
    graph = *std::move(next);
    changes = SingleChanges(graph);
    ++made;
  }
  return made;
}

TEST(NearMisses, OfEveryMotifAreValidWithAndWithoutBoundInputs) {
  for (const Dialect* dialect : Dialects()) {
    Generator generator({.dialect = dialect});
    Random random(1);
    int made = 0;
    const std::vector<absl::StatusOr<Graph>> motifs = BuiltInMotifs(*dialect);
    for (const absl::StatusOr<Graph>& motif : motifs) {
      ASSERT_EQ(motif.status(), absl::OkStatus());
      made += WalkAway(*motif, generator, random);
      // A user's program comes with its inputs.
      made +=
          WalkAway(BindInputs(Ops(), *motif,
                              MakeInputs(*motif, InputStyle::kSmall, random)),
                   generator, random);
    }
    EXPECT_GT(made, 4 * std::ssize(motifs)) << dialect->name;
  }
}

}  // namespace
}  // namespace misfold
