#include "campaign/repeats.h"

#include "testing/testing.h"

namespace misfold {
namespace {

Graph SquareOf(const std::string& type) {
  return Parse(absl::StrCat("x = ", type, "[2] parameter(0)\ny = ", type,
                            "[2] multiply(x, x)"));
}

// Of 2,000 tries, after a campaign in which only the square of an s8 has
// failed.
int AvoidedSquares(int batch_size, const std::string& type) {
  Repeats repeats(batch_size);
  repeats.SetKnownDefects(std::make_shared<std::vector<Ledger::Sketch>>(
      1, Ledger::Sketch{.pattern = PatternOf(SquareOf("s8"), {})}));
  for (int i = 0; i < 5; ++i) {
    repeats.Learn(SquareOf("s8"), /*has_failed=*/true);
    repeats.Learn(SquareOf("s32"), /*has_failed=*/false);
  }
  Random random(1);
  const Graph graph = SquareOf(type);
  int avoided = 0;
  for (int i = 0; i < 2000; ++i)
    avoided += repeats.Avoids(graph, random) ? 1 : 0;
  return avoided;
}

TEST(Repeats, AvoidsMostGraphsOfATypeThatKeepsFailing) {
  EXPECT_GT(AvoidedSquares(1024, "s8"), 1900);
  EXPECT_LT(AvoidedSquares(1024, "s8"), 2000);
  EXPECT_EQ(AvoidedSquares(1024, "s32"), 0);
  EXPECT_EQ(AvoidedSquares(1024, "f32"), 0);
  EXPECT_EQ(AvoidedSquares(128, "s8"), 0);
}

}  // namespace
}  // namespace misfold
