#include "interp/interpreter.h"

#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Interpreter, StopsAnEndlessLoop) {
  const Graph graph = Parse(
      "go { i = s32[] parameter(0) c = pred[] constant(true) } same { i = "
      "s32[] parameter(0) } ENTRY main { x = s32[] constant(0) y = s32[] "
      "while(x), condition=go, body=same }");
  EXPECT_THAT(Evaluate(graph, {}, {.loop_trips = 100}).status().ToString(),
              HasSubstr("limit of 100 loop trips"));
}

TEST(Interpreter, CountsOnlyValuesThatAreStillNeeded) {
  const Graph graph = Parse(
      "a = s32[10] iota(), iota_dimension=0 b = s32[10] negate(a) c = s32[10] "
      "negate(b) d = s32[10] negate(c)");
  EXPECT_TRUE(Evaluate(graph, {}, {.live_elements = 20}).ok());
  EXPECT_TRUE(absl::IsResourceExhausted(
      Evaluate(graph, {}, {.live_elements = 19}).status()));
}

}  // namespace
}  // namespace misfold
