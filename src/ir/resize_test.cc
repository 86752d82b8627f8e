#include "ir/resize.h"

#include "absl/strings/str_join.h"
#include "interp/interpreter.h"
#include "ir/verifier.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// The shapes of the nodes, and the value of a graph that has no inputs.
std::string AfterResizing(const Graph& graph) {
  EXPECT_EQ(Verify(graph), absl::OkStatus());
  if (InputShapes(graph).empty())
    return TextWithMarks(Evaluate(graph, {}).value());
  return absl::StrJoin(
      graph.nodes, " ",
      [](std::string* out, const Node& node) { node.shape.AppendTo(*out); });
}

constexpr const char* kProductWithBias =
    "x = s32[2,3] parameter(0) w = s32[3,4] parameter(1) "
    "b = s32[4] parameter(2) "
    "p = s32[2,4] dot(x, w), lhs_contracting_dims={1}, "
    "rhs_contracting_dims={0} "
    "s = s32[2,4] broadcast(b), dimensions={1} y = s32[2,4] add(p, s)";

// Sets the size of an axis of `node`, and of all that are linked to it.
std::string WithAxisResized(const std::string& lines, NodeId node, int axis,
                            int64_t size) {
  Graph graph = Parse(lines);
  const AxisLinks links(graph);
  return ResizeAxes(graph, links, links.GroupOf(node, axis),
                    [size](int64_t) { return size; })
             ? AfterResizing(graph)
             : "refused";
}

std::string WithAxisDropped(const std::string& lines, NodeId node, int axis) {
  Graph graph = Parse(lines);
  const AxisLinks links(graph);
  return DropAxes(graph, links, links.GroupOf(node, axis))
             ? AfterResizing(graph)
             : "refused";
}

TEST(Resize, LinkedAxesChangeTogether) {
  EXPECT_EQ(WithAxisResized(kProductWithBias, 0, 1, 7),
            "s32[2,7] s32[7,4] s32[4] s32[2,4] s32[2,4] s32[2,4]");
  EXPECT_EQ(WithAxisResized(kProductWithBias, 2, 0, 1),
            "s32[2,3] s32[3,1] s32[1] s32[2,1] s32[2,1] s32[2,1]");
  const std::string constant = "x = s32[2,3] constant({{1,2,3},{4,5,6}})";
  EXPECT_EQ(WithAxisResized(constant, 0, 1, 2), "[[1, 2], [4, 5]]");
  EXPECT_EQ(WithAxisResized(constant, 0, 1, 4), "[[1, 2, 3, 1], [4, 5, 6, 4]]");
  EXPECT_EQ(WithAxisResized("x = s32[4] parameter(0) z = s32[] constant(0) "
                            "y = s32[1] pad(x, z), padding=-3_0",
                            0, 0, 2),
            "refused");

  Graph graph = Parse(kProductWithBias);
  ASSERT_TRUE(ResizeAll(graph, [](int64_t size) { return size - 1; }));
  EXPECT_EQ(AfterResizing(graph),
            "s32[1,2] s32[2,3] s32[3] s32[1,3] s32[1,3] s32[1,3]");
}

TEST(Resize, ADroppedAxisTakesItsAttributesAndOperands) {
  EXPECT_EQ(WithAxisDropped(kProductWithBias, 0, 0),
            "s32[3] s32[3,4] s32[4] s32[4] s32[4] s32[4]");
  const std::string start =
      "x = s32[2,3] constant({{1,2,3},{4,5,6}}) z = s32[] constant(0) ";
  const std::string padded = start + "y = s32[3,4] pad(x, z), padding=1_0x0_1";
  EXPECT_EQ(WithAxisDropped(padded, 0, 0), "[1, 2, 3, 0]");
  EXPECT_EQ(WithAxisDropped(padded, 0, 1), "[0, 1, 4]");
  EXPECT_EQ(WithAxisDropped(start + "i = s32[] constant(1) y = s32[1,2] "
                                    "dynamic-slice(x, z, i), "
                                    "dynamic_slice_sizes={1,2}",
                            0, 0),
            "[2, 3]");
  EXPECT_EQ(WithAxisDropped("y = s32[2,3] iota(), iota_dimension=1", 0, 0),
            "[0, 1, 2]");
  EXPECT_EQ(WithAxisDropped("y = s32[2,3] iota(), iota_dimension=1", 0, 1),
            "refused");
}

TEST(Resize, MendingLetsOtherOperandsFollowAnEdit) {
  Graph graph = Parse(
      "x = s32[2] parameter(0) w = s32[5] parameter(1) z = s32[] constant(0) "
      "p = s32[5] pad(x, z), padding=3_0 y = s32[5] add(p, w)");
  graph[3].attributes[0] = {1};
  ASSERT_TRUE(Mend(graph));
  EXPECT_EQ(AfterResizing(graph), "s32[2] s32[3] s32[] s32[3] s32[3]");
}

TEST(Resize, AChangeOfTypeReachesBodiesAndKeepsIdentities) {
  Graph graph = Parse(
      "x = s32[2] constant({-3,-5}) low = s32[] constant(-2147483648) "
      "m = s32[] reduce(x, low), dimensions={0}, to_apply=max "
      "y = (s32[], s32[]) tuple(m, low)");
  ASSERT_TRUE(ChangeType(graph, DType::kS32, DType::kF32));
  EXPECT_EQ(AfterResizing(graph), "-3 -inf");
  ASSERT_TRUE(ChangeType(graph, DType::kF32, DType::kS8));
  EXPECT_EQ(AfterResizing(graph), "-3 -128");

  graph = Parse("x = f32[] parameter(0) y = f32[] sqrt(x)");
  EXPECT_FALSE(ChangeType(graph, DType::kF32, DType::kS32));
}

}  // namespace
}  // namespace misfold
