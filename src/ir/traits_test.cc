#include "ir/traits.h"

#include "absl/strings/str_join.h"
#include "testing/testing.h"

namespace misfold {
namespace {

Graph EndingIn(const std::string& last) {
  return Parse("x = s32[1,4] parameter(0) z = s32[] constant(0) y = " + last);
}

// Ids of findings are made of the keys, so those must stay as they are.
TEST(Traits, NameTheKindOfEachAttributeThatIsNotNeutral) {
  const auto traits = [](const std::string& last) {
    const Graph graph = EndingIn(last);
    return absl::StrJoin(TraitsOf(graph, graph.root), "; ",
                         [](std::string* out, const Trait& trait) {
                           absl::StrAppend(out, trait.key, ": ", trait.text);
                         });
  };
  EXPECT_EQ(traits("s32[1,4] pad(x, z), padding=0_0x0_0"), "");
  EXPECT_EQ(traits("s32[1,5] pad(x, z), padding=0_0x-1_2"),
            "negative edge padding: negative low padding; "
            "edge padding: high padding");
  EXPECT_EQ(traits("s32[1,4] pad(x, z), padding=0_0_3x0_0"),
            "interior padding: interior padding on a size-1 dimension");
  EXPECT_EQ(traits("s32[1,2] slice(x), slice={[0:1], [0:4:2]}"),
            "stride: stride other than 1");
  EXPECT_EQ(traits("s32[1,4] transpose(x), dimensions={0,1}"), "");
  EXPECT_EQ(traits("s32[4,1] transpose(x), dimensions={1,0}"),
            "dimensions out of order: dimensions out of order");
  EXPECT_EQ(traits("pred[1,4] compare(x, x), direction=LT"),
            "direction=LT: direction=LT");
  EXPECT_TRUE(IsNegativeTrait("negative edge padding"));
  EXPECT_FALSE(IsNegativeTrait("edge padding"));
}

TEST(Traits, AMaskTellsFieldsAndSignsButNotAmounts) {
  const auto mask = [](const std::string& size, const std::string& padding) {
    const Graph graph =
        EndingIn("s32[1," + size + "] pad(x, z), padding=0_0x" + padding);
    return TraitMask(graph[graph.root]);
  };
  EXPECT_EQ(mask("4", "0_0"), 0);
  EXPECT_EQ(mask("5", "1_0"), mask("6", "2_0"));
  EXPECT_NE(mask("5", "1_0"), mask("3", "-1_0"));
  EXPECT_NE(mask("5", "1_0"), mask("5", "0_1"));
}

}  // namespace
}  // namespace misfold
