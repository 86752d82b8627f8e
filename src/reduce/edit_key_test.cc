#include "reduce/edit_key.h"

#include "testing/testing.h"

namespace misfold {
namespace {

uint64_t SumOfChain(const std::vector<std::string>& ops) {
  std::string lines = "v0 = f32[2] parameter(0)\n";
  for (size_t i = 0; i < ops.size(); ++i)
    absl::StrAppend(&lines, "v", i + 1, " = f32[2] ", ops[i], "(v", i, ")\n");
  return SumOfNeighbourhoods(Parse(lines));
}

// Of the edit that puts `last` in the place of a ceil.
uint64_t KeyOfEdit(const std::string& first, const std::string& last) {
  return SumOfChain({first, "abs", "floor", "sign", last}) -
         SumOfChain({first, "abs", "floor", "sign", "ceil"});
}

TEST(SumOfNeighbourhoods, KnowsAnEditAfterADistantOne) {
  EXPECT_EQ(KeyOfEdit("negate", "copy"), KeyOfEdit("sine", "copy"));
  EXPECT_NE(KeyOfEdit("negate", "copy"), KeyOfEdit("negate", "cosine"));
}

}  // namespace
}  // namespace misfold
