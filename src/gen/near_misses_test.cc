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

TEST(SingleChanges, OfATinyGraphHaveOtherBinaryOpsInBothDirections) {
  const auto reversed_divisions = [](const std::string& rest) {
    const Graph graph = Parse(
        "x = f32[2] parameter(0) w = f32[2] parameter(1) m = f32[2] "
        "tfl.maximum(x, w) " +
        rest);
    return absl::c_count_if(SingleChanges(graph), [&](const Change& change) {
      const std::optional<Graph> changed = Changed(graph, change);
      return changed && absl::c_any_of(changed->nodes, [&](const Node& node) {
               return node.op->name == "tfl.div" &&
                      (*changed)[node.operands[0]].attribute(0) == 1;
             });
    });
  };
  EXPECT_EQ(reversed_divisions("y = f32[2] tfl.abs(m)"), 1);
  EXPECT_EQ(reversed_divisions("n = f32[2] tfl.neg(m) y = f32[2] tfl.abs(n)"),
            0);
}

TEST(SingleChanges, GiveMatricesABatchAxis) {
  const Graph graph = Parse(R"(
    x = f32[3,4] parameter(0)
    y = f32[4,3] transpose(x), dimensions={1,0})");
  std::vector<std::string> shapes;
  for (const Change& change : SingleChanges(graph)) {
    const std::optional<Graph> changed = Changed(graph, change);
    if (changed && (*changed)[changed->root].shape.rank() == 3)
      shapes.push_back((*changed)[changed->root].shape.ToString());
  }
  EXPECT_EQ(shapes, (std::vector<std::string>{"f32[2,4,3]", "f32[3,4,2]"}));
}

}  // namespace
}  // namespace misfold
