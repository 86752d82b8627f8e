#include "targets/heaps.h"

#include "embed/pass.h"
#include "testing/testing.h"

namespace misfold {
namespace {

std::unique_ptr<Target> CountingTarget(int& runs) {
  return MakePassTarget([&runs](Graph graph) {
    ++runs;
    return graph;
  });
}

TEST(WithCopyForBatches, StartsTheCopyOnceAndOnlyForABatch) {
  int alone = 0;
  int batched = 0;
  int starts = 0;
  const std::unique_ptr<Target> target = WithCopyForBatches(
      CountingTarget(alone),
      [&](const StopCheck&) {
        ++starts;
        return CountingTarget(batched);
      },
      NeverStop);
  const Graph graph = Parse("x = s32[2] parameter(0) y = s32[2] copy(x)");
  const Request request = {.graph = &graph};
  ASSERT_TRUE(target->RunOne(request).ok());
  EXPECT_EQ(starts, 0);
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(target->Run({request, request}).ok());
  EXPECT_EQ(starts, 1);
  EXPECT_EQ(alone, 1);
  EXPECT_EQ(batched, 4);
}

}  // namespace
}  // namespace misfold
