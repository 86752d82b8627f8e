// The reducer and the mutator edit attributes without knowing their ops, and
// count on the verifier to refuse what no dialect can write.

#include <utility>

#include "dialects/list.h"
#include "gen/generator.h"
#include "ir/verifier.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Gives the number of edits that the verifier refuses.
int RefusedOrWritten(const Dialect& dialect, Graph graph) {
  int refused = 0;
  for (Node& node : graph.nodes) {
    if (node.operands.empty()) continue;
    for (Ints& field : node.attributes) {
      if (field.size() != 1) continue;
      const Ints whole = std::exchange(field, {});
      if (!Verify(graph).ok()) {
        ++refused;
      } else {
        // A writer that reads the missing entry traps.
        dialect.write(graph).IgnoreError();
      }
      field = whole;
    }
  }
  return refused;
}

TEST(AttributeCounts, AGraphThatLacksAnEntryIsRefusedOrCanBeWritten) {
  for (const Dialect* dialect : Dialects()) {
    Generator generator({.types = dialect->search.types, .dialect = dialect});
    Random random(1);
    int refused = 0;
    for (int i = 0; i < 600; ++i) {
      if (i % 20 == 0) generator.ShuffleWeights(random);
      refused += RefusedOrWritten(*dialect, generator.Generate(random));
    }
    EXPECT_GT(refused, 100) << dialect->name;
  }
}

}  // namespace
}  // namespace misfold
