#include "gen/large_arrays.h"

#include "dialects/list.h"
#include "gen/generator.h"
#include "ir/verifier.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(LargeArrays, LinkedAxesGrowTogetherToTheEdgesOfVectorsAndTiles) {
  const Graph small = Parse(
      "x = f32[3] parameter(0) w = f32[3] parameter(1) y = f32[3] add(x, w)");
  Random random(1);
  std::set<int64_t> sizes;
  for (int i = 0; i < 3000; ++i) {
    Graph graph = small;
    GrowAxes(graph, random);
    sizes.insert(graph.result_shape().dims[0]);
  }
  EXPECT_THAT(sizes,
              testing::IsSupersetOf({15, 16, 17, 33, 129, 1025, 4097, 32769}));
}

TEST(LargeArrays, GrownGraphsOfEachDialectAreValid) {
  for (const Dialect* dialect : Dialects()) {
    Generator generator({.types = dialect->search.types, .dialect = dialect});
    Random random(1);
    int grown = 0;
    for (int i = 0; i < 150; ++i) {
      Graph graph = generator.Generate(random);
      const int64_t before = ElementCount(graph);
      GrowAxes(graph, random);
      grown += ElementCount(graph) > before ? 1 : 0;
      ASSERT_TRUE(Verify(graph).ok()) << dialect->name << Verify(graph);
      ASSERT_TRUE(dialect->write(graph).ok()) << dialect->name;
    }
    EXPECT_GT(grown, 50) << dialect->name;
  }
}

}  // namespace
}  // namespace misfold
