#include "ir/edit.h"

#include "interp/interpreter.h"
#include "ir/verifier.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// a - b, negated, beside a dead node and an unused parameter.
Graph EditedGraph() {
  return Parse(
      "unused = f32[] parameter(0) b = s32[] parameter(1) "
      "a = s32[] parameter(2) dead = s32[] abs(a) "
      "d = s32[] subtract(a, b) y = s32[] negate(d)");
}
constexpr NodeId kSubtrahend = 1;
constexpr NodeId kDifference = 4;

std::string ValueAfterEdit(const Graph& graph, const std::string& inputs) {
  if (const absl::Status status = Verify(graph); !status.ok())
    return status.ToString();
  return TextWithMarks(Evaluate(graph, ParseInputs(graph, inputs)).value());
}

TEST(Edit, RemovingAndSortingNumberTheParametersAnew) {
  Graph graph = EditedGraph();
  RemoveDeadNodes(graph);
  EXPECT_EQ(graph.size(), 5);
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 1, 10]"), "-9");
  RemoveDeadNodes(graph, /*drop_parameters=*/true);
  EXPECT_EQ(ValueAfterEdit(graph, "[1, 10]"), "-9");

  graph = EditedGraph();
  SortCanonically(graph);
  EXPECT_EQ(graph.size(), 4);
  EXPECT_EQ(ValueAfterEdit(graph, "[10, 1]"), "-9");
}

TEST(Edit, NodesAreReplacedForAllTheirUsers) {
  Graph graph = EditedGraph();
  ReplaceUses(graph, kDifference, kSubtrahend);
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 1, 10]"), "-1");
  ReplaceUses(graph, graph.root, kDifference);
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 1, 10]"), "9");

  graph = EditedGraph();
  MakeParameter(Ops(), graph, kDifference);
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 1, 10, 7]"), "-7");

  graph = EditedGraph();
  MakeConstant(Ops(), graph, kSubtrahend, Tensor::Of(Shape(DType::kS32), {4}));
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 10]"), "-6");
  SetOutputs(Ops(), graph, {kDifference, kSubtrahend});
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 10]"), "6 4");
  SetOutputs(Ops(), graph, {kDifference});
  EXPECT_EQ(graph.root, kDifference);
}

TEST(Edit, BoundInputsStayWithTheirParameters) {
  const Graph graph = Parse(
      "b = s32[] parameter(1) t = (s32[], s32[2]) parameter(0) "
      "a = s32[] get-tuple-element(t), index=0 y = s32[] subtract(b, a)");
  EXPECT_FALSE(BoundInputs(graph).has_value());
  Graph bound = BindInputs(Ops(), graph, ParseInputs(graph, "[1, [2, 3], 10]"));
  EXPECT_EQ(Parameters(bound).size(), 3);
  SortCanonically(bound);
  const Tensors inputs = BoundInputs(bound).value_or(Tensors());
  EXPECT_EQ(TextWithMarks(inputs), "10 1 [2, 3]");
  EXPECT_EQ(TextWithMarks(Evaluate(bound, inputs).value()), "9");
}

TEST(Edit, InliningBindsArgumentsByNumber) {
  const Graph body = Parse(
      "q = s32[] parameter(1) p = s32[] parameter(0) "
      "square = s32[] multiply(p, p) y = s32[] add(square, q)");
  Graph graph = EditedGraph();
  EXPECT_FALSE(Inline(graph, kDifference, body, {0, kSubtrahend}));
  EXPECT_EQ(graph.size(), 6);
  ASSERT_TRUE(Inline(graph, kDifference, body, {2, kSubtrahend}));
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 1, 10]"), "-101");

  graph = EditedGraph();
  ASSERT_TRUE(Inline(graph, graph.root, Parse("p = s32[] parameter(0)"), {2}));
  EXPECT_EQ(ValueAfterEdit(graph, "[0, 1, 10]"), "10");
}

}  // namespace
}  // namespace misfold
