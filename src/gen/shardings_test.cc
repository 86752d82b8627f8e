#include "gen/shardings.h"

#include "absl/strings/str_join.h"
#include "gen/generator.h"
#include "ir/sharding.h"
#include "ir/verifier.h"
#include "ops/bodies.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Shardings, CoverUnevenPartialAndTwoAxisSplits) {
  Random random(1);
  std::set<std::string> seen;
  for (int i = 0; i < 300; ++i) {
    Graph graph = Parse("x = f32[3,4] parameter(0) y = f32[3,4] negate(x)");
    if (!AddShardings(graph, 4, random)) continue;
    ForEachSharded(graph, [&](const Node& node) {
      const Sharding& one = *node.sharding;
      ASSERT_TRUE(CheckSharding(one, node.shape, 4).ok());
      if (node.op->name == "copy") seen.insert("reshard");
      if (one.is_replicated()) return;
      if (!SplitsEvenly(one, node.shape)) seen.insert("uneven");
      if (one.tiles[0] > node.shape.dims[0]) seen.insert("idle devices");
      if (one.tiles[0] * one.tiles[1] == 2) seen.insert("partial");
      if (one.tiles[0] > 1 && one.tiles[1] > 1) seen.insert("two axes");
    });
  }
  EXPECT_EQ(seen, (std::set<std::string>{"reshard", "uneven", "idle devices",
                                         "partial", "two axes"}));
}

// The splits of a graph as text, since a writer may move them to other nodes.
std::set<std::string> SplitsIn(const Graph& graph) {
  std::set<std::string> splits;
  ForEachSharded(graph, [&](const Node& node) {
    if (!node.sharding->is_replicated())
      splits.insert(
          absl::StrCat(node.shape.ToString(),
                       absl::StrJoin(EncodeShardings({*node.sharding}), ",")));
  });
  return splits;
}

TEST(Shardings, SurviveBeingWrittenAndRead) {
  for (const char* name : {"hlo", "stablehlo"}) {
    const Dialect& dialect = *FindDialect(name);
    Generator generator({.types = dialect.search.types, .dialect = &dialect});
    Random random(2);
    int sharded = 0;
    for (int i = 0; i < 300; ++i) {
      Graph graph = generator.Generate(random);
      if (!AddShardings(graph, random.Pick({2, 4, 6, 8}), random)) continue;
      ++sharded;
      ASSERT_TRUE(Verify(graph).ok()) << OwnText(graph);
      const std::string text = dialect.write(graph).value();
      const absl::StatusOr<Graph> read =
          ReadRewritten(dialect, {.bytes = text}, {&graph});
      ASSERT_TRUE(read.ok()) << read.status() << text;
      ASSERT_EQ(read->devices, graph.devices) << text;
      ASSERT_EQ(read->circumstances, graph.circumstances) << text;
      // An operand that no branch uses is not read back.
      if (HasControlFlow(graph)) continue;
      ASSERT_EQ(SplitsIn(*read), SplitsIn(graph)) << text;
    }
    EXPECT_GT(sharded, 150) << name;
  }
}

}  // namespace
}  // namespace misfold
