#include "search/throttle.h"

#include "testing/testing.h"

namespace misfold {
namespace {

Graph SquareOf(const std::string& type) {
  return Parse(absl::StrCat("x = ", type, "[2] parameter(0)\ny = ", type,
                            "[2] multiply(x, x)"));
}

// Of 2,000 tries, after a campaign in which only the square of an s8 has
// failed.
int AvoidedSquares(int cost_alone, const std::string& type) {
  Throttle throttle({.alone = cost_alone});
  throttle.SetKnownDefects(
      std::make_shared<std::vector<DefectIndex::Signature>>(
          1, DefectIndex::Signature{.pattern = PatternOf(SquareOf("s8"), {})}));
  for (int i = 0; i < 5; ++i) {
    throttle.Learn(throttle.RisksOf(SquareOf("s8"), {}), {},
                   /*has_failed=*/true);
    throttle.Learn(throttle.RisksOf(SquareOf("s32"), {}), {},
                   /*has_failed=*/false);
  }
  Random random(1);
  const Graph graph = SquareOf(type);
  int avoided = 0;
  for (int i = 0; i < 2000; ++i)
    avoided += throttle.HoldsBack(throttle.RisksOf(graph, {}),
                                  /*is_near_miss=*/true, random)
                   ? 1
                   : 0;
  return avoided;
}

TEST(Throttle, AvoidsMostGraphsOfATypeThatKeepsFailing) {
  EXPECT_GT(AvoidedSquares(50, "s8"), 1900);
  EXPECT_LT(AvoidedSquares(50, "s8"), 2000);
  EXPECT_EQ(AvoidedSquares(50, "s32"), 0);
  EXPECT_EQ(AvoidedSquares(50, "f32"), 0);
  EXPECT_EQ(AvoidedSquares(1, "s8"), 0);
}

TEST(Throttle, LearnsWhichKernelIsMissing) {
  const Graph lacking =
      Parse("x = f16[2] parameter(0) a = f16[2] negate(x) y = f16[2] tanh(a)");
  const Graph fine = Parse("x = f16[2] parameter(0) y = f16[2] negate(x)");
  Throttle throttle({});
  for (int i = 0; i < 5; ++i) {
    throttle.Learn(throttle.RisksOf(lacking, {}),
                   {.skipped = Skip("no kernel")}, false);
    throttle.Learn(throttle.RisksOf(fine, {}), {}, false);
  }
  Random random(1);
  int avoided = 0;
  for (int i = 0; i < 100; ++i) {
    avoided += throttle.HoldsBack(throttle.RisksOf(lacking, {}), false, random)
                   ? 1
                   : 0;
    EXPECT_FALSE(throttle.HoldsBack(throttle.RisksOf(fine, {}), false, random));
  }
  EXPECT_GT(avoided, 80);
}

}  // namespace
}  // namespace misfold
