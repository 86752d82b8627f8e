#include "targets/caching_target.h"

#include "embed/pass.h"
#include "ops/open_sizes.h"
#include "targets/protocol.h"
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

// Its bytes are the same for any sizes. Nothing uses z.
Graph OpenModel(int x_size, int z_size) {
  const std::string text = absl::StrCat(
      "<ir_version: 8, opset_import: [\"\" : 17]> g (float[", x_size,
      "] x, float[", z_size, "] z) => (float[", x_size, "] y) { y = Relu(x) }");
  Graph graph = ParseOnnx(text);
  for (NodeId id : Parameters(graph))
    LeaveOpen({0}, Naming::kDistinct, ShapeSpelling::kConstant, graph[id]);
  return graph;
}

TEST(CachingTarget, AnswersAnOpenModelAtItsOwnSizes) {
  const Graph first = OpenModel(2, 2);
  const std::unique_ptr<Target> target = MakePassTarget(
      [](Graph graph) {
        graph.root = graph[graph.root].operands[0];
        return graph;
      },
      *first.dialect);
  CachingTarget cached(*target);
  for (const Graph& graph : {first, OpenModel(3, 2), OpenModel(2, 3)}) {
    const Request request = {.graph = &graph};
    ASSERT_EQ(EncodeBatch({request}).bytes,
              EncodeBatch({{.graph = &first}}).bytes);
    const Answer answer = cached.Run({request}).value()[0];
    EXPECT_EQ(InputShapes(*LastGraph(answer)), InputShapes(graph));
  }
}

TEST(CachingTarget, AnAnswerThatKeepsAnInputServesOnlyThatInput) {
  int runs = 0;
  const std::unique_ptr<Target> target = MakePassTarget([&](Graph graph) {
    ++runs;
    graph.root = graph[graph.root].operands[0];
    return graph;
  });
  CachingTarget cached(*target);
  Graph graph = Parse("x = s32[] parameter(0) y = s32[] copy(x)");
  for (const char* inputs : {"[1]", "[2]", "[2]"}) {
    graph[0].literal = ParseInputs(graph, inputs)[0];
    const Answer answer = cached.Run({{.graph = &graph}}).value()[0];
    EXPECT_EQ((*LastGraph(answer))[0].literal.ToBytes(),
              graph[0].literal.ToBytes());
  }
  EXPECT_EQ(runs, 2);
}

}  // namespace
}  // namespace misfold
