#include "gen/idle_attributes.h"

#include <set>

#include "dialects/hlo/printer.h"
#include "gen/generator.h"
#include "testing/testing.h"

namespace misfold {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// Every form that the root takes, as the text after its operands.
std::set<std::string> IdleForms(const std::string& lines) {
  std::set<std::string> forms;
  Random random(1);
  for (int i = 0; i < 100; ++i) {
    Graph graph = Parse(lines);
    if (!SetIdleAttribute(graph, graph.root, random)) continue;
    const std::string text = PrintHlo(graph);
    const size_t start = text.find("), ", text.rfind("ROOT")) + 3;
    forms.insert(text.substr(start, text.find('\n', start) - start));
  }
  return forms;
}

TEST(IdleAttributes, InteriorPaddingOnAnAxisOfSizeOne) {
  EXPECT_THAT(
      IdleForms(R"(
    x = s32[1,2] parameter(0)
    zero = s32[] constant(0)
    ROOT y = s32[1,3] pad(x, zero), padding=0_0x1_0)"),
      UnorderedElementsAre("padding=0_0_1x1_0_0", "padding=0_0_2x1_0_0"));
}

TEST(IdleAttributes, AStrideThatIsNeverTaken) {
  EXPECT_THAT(
      IdleForms(R"(
    x = s32[3,3] parameter(0)
    ROOT y = s32[1,2] slice(x), slice={[0:1], [1:3]})"),
      UnorderedElementsAre("slice={[0:1:2], [1:3]}", "slice={[0:1:3], [1:3]}"));
}

TEST(IdleAttributes, DilationOfAWindowOfSizeOne) {
  EXPECT_THAT(IdleForms(R"(
    x = s32[3] parameter(0)
    zero = s32[] constant(0)
    ROOT y = s32[3] reduce-window(x, zero), window={size=1}, to_apply=add)"),
              testing::Contains(HasSubstr("rhs_dilate=2")));
}

TEST(IdleAttributes, ReversalAndTranspositionOfAxesOfSizeOne) {
  EXPECT_THAT(IdleForms(R"(
    x = s32[1,2,3] parameter(0)
    ROOT y = s32[1,2,3] reverse(x), dimensions={2})"),
              UnorderedElementsAre("dimensions={0,2}"));
  EXPECT_THAT(IdleForms(R"(
    x = s32[1,2,1] parameter(0)
    ROOT y = s32[1,2,1] transpose(x), dimensions={0,1,2})"),
              UnorderedElementsAre("dimensions={2,1,0}"));
}

TEST(IdleAttributes, KeepingTheShapeIsNotEnough) {
  // Dilating this window makes it read x[2] in place of x[1].
  EXPECT_THAT(IdleForms(R"(
    x = s32[4] parameter(0)
    zero = s32[] constant(0)
    ROOT y = s32[1] reduce-window(x, zero), window={size=2 stride=4}, to_apply=add)"),
              Not(testing::Contains(HasSubstr("rhs_dilate"))));
  EXPECT_THAT(IdleForms(R"(
    x = s32[2,2] parameter(0)
    ROOT y = s32[2,2] transpose(x), dimensions={0,1})"),
              IsEmpty());
}

// The generator of reverse lists its axes in order.
TEST(IdleAttributes, GeneratedGraphsHaveThem) {
  Generator generator({.ops = {"reverse"}});
  Random random(2);
  int exchanged = 0;
  for (int i = 0; i < 1000; ++i) {
    const Graph graph = generator.Generate(random);
    for (const Node& node : graph.nodes)
      exchanged +=
          node.op->name == "reverse" && !absl::c_is_sorted(node.attributes[0]);
  }
  EXPECT_GT(exchanged, 0);
}

}  // namespace
}  // namespace misfold
