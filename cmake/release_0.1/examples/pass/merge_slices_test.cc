#include "merge_slices.h"

#include "embed/gtest.h"

TEST(MergeSlices, KeepsValuesWithoutStrides) {
  EXPECT_TRUE(misfold::KeepsValues(MergeSlices, R"(ENTRY main {
    x = s32[6] parameter(0)
    a = s32[4] slice(x), slice={[1:5]}
    ROOT b = s32[2] slice(a), slice={[2:4]}
  })"));
}

// Fails, with a minimized graph in its message.
TEST(MergeSlices, KeepsValuesOfGeneratedGraphs) {
  EXPECT_TRUE(misfold::KeepsValues(MergeSlices, {.runs = 50'000}));
}
