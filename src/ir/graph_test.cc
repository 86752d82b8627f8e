#include "ir/graph.h"

#include "dialects/list.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ir/verifier.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Graph, AFingerprintIgnoresNamesAndDeadNodesButNotOperandOrder) {
  const std::string start = "a = s32[] parameter(0) b = s32[] parameter(1) ";
  const uint64_t difference =
      Fingerprint(Parse(start + "y = s32[] subtract(a, b)"));
  EXPECT_EQ(difference,
            Fingerprint(Parse(
                start + "dead = s32[] negate(a) z = s32[] subtract(a, b)")));
  EXPECT_NE(difference, Fingerprint(Parse(start + "y = s32[] subtract(b, a)")));
}

TEST(Graph, ConstantsAndTheirBroadcastsAreNoOperations) {
  EXPECT_EQ(OperationCount(Parse(
                "x = s32[2] parameter(0) c = s32[] constant(1) b = s32[2] "
                "broadcast(c), dimensions={} y = s32[2] add(x, b)")),
            1);
}

TEST(Builder, SaysWhyANodeBreaksItsShapeRule) {
  Builder builder(Ops());
  const NodeId a = builder.Parameter(Shape(DType::kS32, {2}));
  const NodeId b = builder.Parameter(Shape(DType::kS32, {3}));
  const NodeId sum = builder.Add("add", {a, b});
  EXPECT_EQ(sum, kNoNode);
  EXPECT_EQ(builder.Add("negate", {sum}), kNoNode);
  EXPECT_THAT(std::move(builder).Finish(a).status().ToString(),
              HasSubstr("must be s32[2], not s32[3]"));
}

TEST(Verifier, RefusesAShapeThatTheOpDoesNotGive) {
  Graph graph = Parse("x = s32[2] parameter(0) y = s32[2] negate(x)");
  EXPECT_EQ(Verify(graph), absl::OkStatus());
  graph[graph.root].shape.dims = {3};
  EXPECT_FALSE(Verify(graph).ok());
}

TEST(Edit, DroppingAParameterNumbersTheRestAnew) {
  Graph graph = Parse(
      "a = s32[] parameter(0) b = f32[] parameter(1) y = f32[] negate(b)");
  RemoveDeadNodes(graph);
  EXPECT_EQ(InputShapes(graph).size(), 2);
  RemoveDeadNodes(graph, /*drop_parameters=*/true);
  EXPECT_EQ(InputShapes(graph), std::vector{Shape(DType::kF32)});
  EXPECT_EQ(Verify(graph), absl::OkStatus());
}

TEST(Resize, AChangeOfTypeReachesBodiesAndConstants) {
  Graph graph = Parse(kCropIntoWindow);
  ASSERT_TRUE(ChangeType(graph, DType::kS32, DType::kF32));
  EXPECT_EQ(graph.result_shape().ToString(), "f32[1,1]");
  EXPECT_EQ(graph[graph.root].bodies[0]->result_shape().type, DType::kF32);
  EXPECT_EQ(Verify(graph), absl::OkStatus());
}

}  // namespace
}  // namespace misfold
