#include "campaign/caching_target.h"

#include "embed/pass.h"
#include "testing/testing.h"

namespace misfold {
namespace {

class CachingTargetTest : public testing::Test {
 protected:
  // How often the pass runs when the graph is asked about twice.
  int RunsForTwo(const std::string& lines, Options options = {}) {
    const Graph graph = Parse(lines);
    const Request request = {.graph = &graph, .options = std::move(options)};
    runs_ = 0;
    for (int i = 0; i < 2; ++i) {
      const Answer answer = cached_.Run({&request, 1}).value()[0];
      EXPECT_EQ(LastGraph(answer)->result_shape(), graph.result_shape());
    }
    return runs_;
  }

 private:
  int runs_ = 0;
  std::unique_ptr<Target> target_ = MakePassTarget([this](Graph graph) {
    ++runs_;
    graph.root = graph[graph.root].operands[0];
    return graph;
  });
  CachingTarget cached_{*target_};
};

TEST_F(CachingTargetTest, RunsEachRequestOnce) {
  const std::string two = "x = s32[2] parameter(0) y = s32[2] copy(x)";
  EXPECT_EQ(RunsForTwo(two), 1);
  EXPECT_EQ(RunsForTwo("x = s32[3] parameter(0) y = s32[3] copy(x)"), 1);
  EXPECT_EQ(RunsForTwo(two, {{"level", "2"}}), 1);
  EXPECT_EQ(RunsForTwo(two), 0);
}

TEST_F(CachingTargetTest, KeepsNoLargeGraph) {
  EXPECT_EQ(RunsForTwo("x = s32[9000] parameter(0) y = s32[9000] copy(x)"), 2);
}

}  // namespace
}  // namespace misfold
