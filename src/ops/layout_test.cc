// Ops that move elements. Values are worked out from the specification.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(PadAndSlice, Values) {
  ExpectValues({
      {"PadCropsAndDilates",
       "x = s32[3] parameter(0) "
       "c = s32[] constant(9) "
       "y = s32[5] pad(x, c), padding=-1_1_1",
       "[9, 2, 9, 3, 9]", "[[1,2,3]]"},
      {"PadOfEachAxis",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "z = s32[] constant(0) "
       "y = s32[3,6] pad(x, z), padding=0_0_1x1_0_1",
       "[[0, 1, 0, 2, 0, 3], [0, 0, 0, 0, 0, 0], [0, 4, 0, 5, 0, 6]]"},
      {"CropEndsInInteriorPadding",
       "x = s32[3] constant({1,2,3}) "
       "c = s32[] constant(9) "
       "y = s32[3] pad(x, c), padding=-2_-2_2",
       "[9, 2, 9]"},
      {"CropOfAllLeavesTheOtherPadding",
       "x = s32[3] constant({1,2,3}) "
       "c = s32[] constant(9) "
       "y = s32[2] pad(x, c), padding=-4_3",
       "[9, 9]"},
      {"HighCropReachesLowPadding",
       "x = s32[3] constant({1,2,3}) "
       "c = s32[] constant(9) "
       "y = s32[1] pad(x, c), padding=2_-4",
       "[9]"},
      {"CropToNothing",
       "x = s32[3] constant({1,2,3}) "
       "c = s32[] constant(9) "
       "y = s32[0] pad(x, c), padding=-1_-2",
       "[]"},
      {"EmptyArrayHasNoInterior",
       "e = s32[0] constant({}) "
       "c = s32[] constant(9) "
       "y = s32[3] pad(e, c), padding=1_2_5",
       "[9, 9, 9]"},
      {"SliceRoundsItsSizeUp",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "y = s32[1,2] slice(x), slice={[1:2], [0:3:2]}",
       "[[4, 6]]"},
      {"StrideBeyondTheEnd",
       "x = s32[3] constant({1,2,3}) "
       "y = s32[1] slice(x), slice={[1:3:7]}",
       "[2]"},
      {"EmptySliceAtTheEnd",
       "x = s32[3] constant({1,2,3}) "
       "y = s32[0] slice(x), slice={[3:3:2]}",
       "[]"},
      {"ConcatenateAlongTheLastAxis",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "w = s32[2,1] constant({{7},{8}}) "
       "e = s32[2,0] constant({{},{}}) "
       "y = s32[2,4] concatenate(w, e, x), dimensions={1}",
       "[[7, 1, 2, 3], [8, 4, 5, 6]]"},
      {"DynamicSlicesClamp",
       "x = s32[4] parameter(0) "
       "i = s32[] parameter(1) "
       "j = s32[] negate(i) "
       "w = s32[2] dynamic-slice(x, i), dynamic_slice_sizes={2} "
       "y = s32[4] dynamic-update-slice(x, w, j)",
       "[3, 4, 3, 4]", "[[1,2,3,4], 7]"},
      {"HugeUnsignedIndexClampsToTheEnd",
       "x = s32[2] parameter(0) "
       "i = u64[] parameter(1) "
       "y = s32[1] dynamic-slice(x, i), dynamic_slice_sizes={1}",
       "[2]", "[[1,2], 18446744073709551615]"},
      {"EachStartClampsByItself",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "i = s8[] constant(-5) "
       "j = s8[] constant(2) "
       "y = s32[1,2] dynamic-slice(x, i, j), dynamic_slice_sizes={1,2}",
       "[[2, 3]]"},
      {"UpdateIsMovedToFit",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "u = s32[1,2] constant({{8,9}}) "
       "i = s32[] constant(2) "
       "y = s32[2,3] dynamic-update-slice(x, u, i, i)",
       "[[1, 2, 3], [4, 8, 9]]"},
      {"EmptyUpdate",
       "x = s32[3] constant({1,2,3}) "
       "e = s32[0] constant({}) "
       "c = s32[] constant(9) "
       "y = s32[3] dynamic-update-slice(x, e, c)",
       "[1, 2, 3]"},
  });
}

TEST(PadAndSlice, ShapeErrors) {
  ExpectRefusals(
      "x = s32[3] parameter(0) "
      "m = s32[2,3] parameter(1) "
      "i = s32[] parameter(2) "
      "j = s8[] parameter(3) "
      "f = f32[] parameter(4) ",
      {
          {"s32[0] pad(x, i), padding=-2_-2",
           "crops more than all of dimension 0"},
          {"s32[1] pad(x, i), padding=0_0_-1", "interior padding is negative"},
          {"s32[3] pad(x, f), padding=0_0", "must be s32[], not f32[]"},
          {"s32[2,3] pad(m, i), padding=0_0", "1 entries for 2 dimension(s)"},
          {"s32[6] pad(x, i), padding=0_0_1", "gives s32[5], not s32[6]"},
          {"s32[4] slice(x), slice={[0:4]}",
           "[0:4] does not lie in dimension 0"},
          {"s32[0] slice(x), slice={[2:1]}",
           "[2:1] does not lie in dimension 0"},
          {"s32[3] slice(x), slice={[0:3:0]}", "a stride must be at least 1"},
          {"s32[5] concatenate(x, m), dimensions={0}", "each operand must be"},
          {"s32[6] concatenate(x, x), dimensions={1}", "distinct axes below 1"},
          {"s32[4] dynamic-slice(x, i), dynamic_slice_sizes={4}",
           "size 4 does not fit dimension 0"},
          {"s32[1] dynamic-slice(x, f), dynamic_slice_sizes={1}",
           "must be an integer"},
          {"s32[1,1] dynamic-slice(m, i), dynamic_slice_sizes={1,1}",
           "one start index for each of 2"},
          {"s32[1,1] dynamic-slice(m, i, j), dynamic_slice_sizes={1,1}",
           "must be s32[], not s8[]"},
      });
}

TEST(Layout, Values) {
  ExpectValues({
      {"Layouts",
       "i = s32[2,3] iota(), iota_dimension=1 "
       "t = s32[3,2] transpose(i), dimensions={1,0} "
       "r = s32[3,2] reverse(t), dimensions={0} "
       "f = s32[6] reshape(r) "
       "s = s32[2] slice(f), slice={[1:5:2]} "
       "y = s32[4] concatenate(s, s), dimensions={0}",
       "[2, 1, 2, 1]"},
      {"BitcastFollowsLayouts",
       "x = s32[2,2]{0,1} parameter(0) "
       "y = s32[4]{0} bitcast(x)",
       "[1, 3, 2, 4]", "[[[1,2],[3,4]]]"},
      {"TransposeNamesTheSourceOfEachAxis",
       "x = s32[1,2,3] constant({{{1,2,3},{4,5,6}}}) "
       "y = s32[3,1,2] transpose(x), dimensions={2,0,1}",
       "[[[1, 4]], [[2, 5]], [[3, 6]]]"},
      {"BroadcastAlongTheLastAxis",
       "x = s32[3] constant({1,2,3}) "
       "y = s32[3,2] broadcast(x), dimensions={0}",
       "[[1, 1], [2, 2], [3, 3]]"},
      {"BroadcastMayTranspose",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "y = s32[3,1,2] broadcast(x), dimensions={2,0}",
       "[[[1, 4]], [[2, 5]], [[3, 6]]]"},
      {"ReverseOfBothAxes",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "y = s32[2,3] reverse(x), dimensions={1,0}",
       "[[6, 5, 4], [3, 2, 1]]"},
      {"ReverseOfNothing",
       "e = s32[0] constant({}) "
       "y = s32[0] reverse(e), dimensions={0}",
       "[]"},
      {"ReshapeKeepsRowMajorOrder",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "y = s32[3,2] reshape(x)",
       "[[1, 2], [3, 4], [5, 6]]"},
      {"IotaAlongTheFirstAxis", "y = f32[3,2] iota(), iota_dimension=0",
       "[[0, 0], [1, 1], [2, 2]]"},
  });
}

TEST(Layout, ShapeErrors) {
  ExpectRefusals(
      "x = s32[3] parameter(0) "
      "m = s32[2,3] parameter(1) ",
      {
          {"s32[5] reshape(m)", "differ in their number of elements"},
          {"s32[2,2] transpose(m), dimensions={0,0}", "distinct axes below 2"},
          {"s32[2] transpose(m), dimensions={0}",
           "1 entries for 2 dimension(s)"},
          {"s32[3] reverse(x), dimensions={1}", "distinct axes below 1"},
          {"s32[2,3] broadcast(x), dimensions={0}",
           "must be s32[2], not s32[3]"},
          {"s32[2,3] broadcast(x), dimensions={2}", "distinct axes below 2"},
          {"s32[2] iota(), iota_dimension=1", "distinct axes below 1"},
      });
}

}  // namespace
}  // namespace misfold
