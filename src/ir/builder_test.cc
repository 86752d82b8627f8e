#include "ir/builder.h"

#include "interp/interpreter.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Builder, SaysWhyTheFirstNodeBrokeItsShapeRule) {
  Builder builder(Ops());
  const NodeId a = builder.Parameter(Shape(DType::kS32, {2}));
  const NodeId b = builder.Parameter(Shape(DType::kS32, {3}));
  const NodeId sum = builder.Add("add", {a, b});
  EXPECT_EQ(sum, kNoNode);
  EXPECT_EQ(builder.Add("negate", {sum}), kNoNode);
  EXPECT_EQ(builder.Add("no-such-op", {a}), kNoNode);
  EXPECT_EQ(builder.graph().size(), 2);
  EXPECT_THAT(std::move(builder).Finish(a).status().ToString(),
              HasSubstr("must be s32[2], not s32[3]"));
}

TEST(Builder, TruncatingForgetsFailuresAndParameterNumbers) {
  Builder builder(Ops(), Parse("a = s32[2] parameter(0)"));
  builder.Add("sqrt", {builder.Parameter(Shape(DType::kS8))});
  EXPECT_FALSE(builder.ok());
  builder.Truncate(1);
  const NodeId b = builder.Parameter(Shape(DType::kF32));
  EXPECT_EQ(builder.graph()[b].attribute(0), 1);
  // None of these needs a node.
  EXPECT_EQ(builder.Convert(0, DType::kS32), 0);
  EXPECT_EQ(builder.Reshape(0, {2}), 0);
  EXPECT_EQ(builder.Broadcast(0, {2}), 0);
  EXPECT_EQ(std::move(builder).Finish(b).value().size(), 2);
}

TEST(Builder, LoweringReachesBodies) {
  const Graph graph = Parse(
      "real { q = u8[] parameter(0) r = f32[] dequantize(q), scale={0.5}, "
      "zero_point={1} } ENTRY main { x = u8[] constant(6) "
      "y = f32[] call(x), to_apply=real }");
  EXPECT_FALSE(HasOnlyCoreOps(graph));
  const Graph core = LowerToCoreOps(Ops(), graph).value();
  EXPECT_TRUE(HasOnlyCoreOps(core));
  EXPECT_EQ(TextWithMarks(Evaluate(core, {}).value()), "2.5");
}

}  // namespace
}  // namespace misfold
