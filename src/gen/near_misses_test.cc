#include "gen/near_misses.h"

#include "dialects/list.h"
#include "gen/generator.h"
#include "ir/verifier.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(SingleChanges, GiveValidGraphsInEveryDialect) {
  for (const Dialect* dialect : Dialects()) {
    Generator generator({.dialect = dialect});
    Random random(1);
    int made = 0;
    for (int i = 0; i < 40; ++i) {
      const Graph graph = generator.Generate(random);
      for (const Change& change : SingleChanges(graph)) {
        const std::optional<Graph> changed = Changed(graph, change);
        if (!changed) continue;
        ++made;
        ASSERT_EQ(Verify(*changed), absl::OkStatus()) << change.text << "\n"
                                                      << OwnText(graph);
      }
    }
    EXPECT_GT(made, 600) << dialect->name;
  }
}

}  // namespace
}  // namespace misfold
