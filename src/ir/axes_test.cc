#include "ir/axes.h"

#include "absl/container/flat_hash_map.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// For each node that has axes, a letter for the group of each.
std::string AxisLetters(const std::string& lines) {
  const Graph graph = Parse(lines);
  const AxisLinks links(graph);
  absl::flat_hash_map<int, char> letters;
  std::string text;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (links.rank(id) > 0 && !text.empty()) text += ' ';
    for (int d = 0; d < links.rank(id); ++d) {
      const auto next = static_cast<char>('a' + letters.size());
      text += letters.try_emplace(links.GroupOf(id, d), next).first->second;
    }
  }
  EXPECT_EQ(links.Groups().size(), letters.size()) << lines;
  return text;
}

// All sizes are 2, so that none can give a link away.
TEST(AxisLinks, JoinTheAxesThatMustChangeTogether) {
  const auto letters = [](const std::string& last) {
    return AxisLetters(
        "x = s32[2,2] parameter(0) w = s32[2,2] parameter(1) "
        "z = s32[] constant(0) y = " +
        last);
  };
  EXPECT_EQ(letters("s32[2,2] negate(x)"), "ab cd ab");
  EXPECT_EQ(letters("s32[2,2] add(x, w)"), "ab ab ab");
  EXPECT_EQ(letters("s32[2,2] transpose(x), dimensions={1,0}"), "ab cd ba");
  EXPECT_EQ(letters("s32[2,2,2] broadcast(x), dimensions={0,2}"), "ab cd aeb");
  EXPECT_EQ(letters("s32[2] reduce(x, z), dimensions={0}, to_apply=add"),
            "ab cd b");
  EXPECT_EQ(letters("s32[2,2] dot(x, w), lhs_contracting_dims={1}, "
                    "rhs_contracting_dims={0}"),
            "ab bc ac");
  EXPECT_EQ(letters("s32[2] dot(x, w), lhs_batch_dims={1}, rhs_batch_dims={0}, "
                    "lhs_contracting_dims={0}, rhs_contracting_dims={1}"),
            "ab ba b");
  EXPECT_EQ(letters("s32[2,2] convolution(x, w), dim_labels=bf_oi->fb"),
            "ab cb ca");
  EXPECT_EQ(letters("(s32[2,2], s32[2,2]) tuple(x, w)"), "ab cd");
}

}  // namespace
}  // namespace misfold
