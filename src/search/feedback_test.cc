#include "search/feedback.h"

#include "dialects/hlo/reader.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Feedback, SeesAMergeInsideAFusion) {
  const Graph before = Parse(
      "x = s32[6] parameter(0) a = s32[4] slice(x), slice={[1:5]} "
      "y = s32[2] slice(a), slice={[1:3]}");
  const Graph after = ParseHlo(R"(HloModule m
      wrapped { p = s32[6] parameter(0) ROOT s = s32[2] slice(p), slice={[2:4]} }
      ENTRY main {
        x = s32[6] parameter(0)
        ROOT y = s32[2] fusion(x), kind=kLoop, calls=wrapped
      })")
                          .value();
  EXPECT_EQ(DescribeRewrite(before, after), "slice, slice => slice");
  EXPECT_TRUE(RewriteFeature(before, after).value_or(Feature()).merges);
}

}  // namespace
}  // namespace misfold
