// Reductions, whole and in windows. Values are worked out from the
// specification.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Reductions, Values) {
  ExpectValues({
      {"InitThatIsNoIdentityIsUnspecified",
       "x = s32[2] parameter(0) "
       "c = s32[] constant(5) "
       "y = s32[] reduce(x, c), dimensions={0}, to_apply=add",
       "?", "[[1,2]]"},
      {"InitThatCannotMatterTwiceIsFine",
       "x = s32[2] parameter(0) "
       "c = s32[] constant(1) "
       "y = s32[] reduce(x, c), dimensions={0}, to_apply=max",
       "2", "[[1,2]]"},
      {"OrderOfAReductionIsUnspecified",
       "x = s32[3] parameter(0) "
       "c = s32[] constant(0) "
       "y = s32[] reduce(x, c), dimensions={0}, to_apply=sub",
       "?", "[[1,2,4]]"},
      {"FirstAxis",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "z = s32[] constant(0) "
       "y = s32[3] reduce(x, z), dimensions={0}, to_apply=add",
       "[5, 7, 9]"},
      {"AxesInAnyOrder",
       "x = s32[2,3] constant({{1,2,3},{4,5,6}}) "
       "z = s32[] constant(0) "
       "y = s32[] reduce(x, z), dimensions={1,0}, to_apply=add",
       "21"},
      {"NoAxes",
       "x = s32[3] constant({1,2,3}) "
       "z = s32[] constant(0) "
       "y = s32[3] reduce(x, z), dimensions={}, to_apply=add",
       "[1, 2, 3]"},
      {"EmptyAxisGivesTheInit",
       "e = s32[2,0] constant({{},{}}) "
       "c = s32[] constant(9) "
       "y = s32[2] reduce(e, c), dimensions={1}, to_apply=max",
       "[9, 9]"},
      {"TwoArraysAtOnce",
       "both { "
       "a = s32[] parameter(0) "
       "b = s32[] parameter(1) "
       "c = s32[] parameter(2) "
       "d = s32[] parameter(3) "
       "s = s32[] add(a, c) "
       "m = s32[] maximum(b, d) "
       "t = (s32[], s32[]) tuple(s, m) } "
       "ENTRY main { "
       "x = s32[3] constant({1,2,3}) "
       "z = s32[] constant(0) "
       "w = s32[3] constant({5,7,4}) "
       "y = (s32[], s32[]) reduce(x, w, z, z), dimensions={0}, "
       "    to_apply=both }",
       "6 7"},
      {"WindowSeesInitWhereACropWas", kCropIntoWindow, "[[-763]]",
       "[[[669,-763]]]"},
      {"WindowStridesAndDilates",
       "x = s32[5] parameter(0) "
       "z = s32[] constant(0) "
       "y = s32[2] reduce-window(x, z), window={size=2 stride=2 "
       "    rhs_dilate=2}, to_apply=add",
       "[5, 20]", "[[1,2,4,8,16]]"},
      {"WindowWithEveryField",
       "x = s32[3,2] constant({{1,2},{3,4},{5,6}}) "
       "z = s32[] constant(0) "
       "y = s32[2,2] reduce-window(x, z), window={size=2x1 stride=4x1 "
       "    pad=2_1x0_0 lhs_dilate=2x1 rhs_dilate=3x1}, to_apply=add",
       "[[0, 0], [3, 4]]"},
      {"RunningSum",
       "x = s32[4] constant({1,2,4,8}) "
       "z = s32[] constant(0) "
       "y = s32[4] reduce-window(x, z), window={size=4 pad=3_0}, "
       "    to_apply=add",
       "[1, 3, 7, 15]"},
      {"NegativeWindowPaddingCrops",
       "x = s32[4] constant({1,2,4,8}) "
       "z = s32[] constant(0) "
       "y = s32[3] reduce-window(x, z), window={size=2 pad=-1_1}, "
       "    to_apply=add",
       "[6, 12, 8]"},
      {"CropFollowsBaseDilation",
       "x = s32[4] constant({1,2,4,8}) "
       "z = s32[] constant(0) "
       "y = s32[3] reduce-window(x, z), window={size=2 pad=-1_-2 "
       "    lhs_dilate=2}, to_apply=add",
       "[2, 2, 4]"},
      {"StrideDropsAPartialWindow",
       "x = s32[4] constant({1,2,4,8}) "
       "z = s32[] constant(0) "
       "y = s32[1] reduce-window(x, z), window={size=2 stride=3}, "
       "    to_apply=add",
       "[3]"},
      {"WindowLargerThanTheArray",
       "x = s32[4] constant({1,2,4,8}) "
       "z = s32[] constant(0) "
       "y = s32[0] reduce-window(x, z), window={size=3 rhs_dilate=2}, "
       "    to_apply=add",
       "[]"},
      {"OnlyAPaddedWindowIsSureToHoldItsInit",
       "x = s32[3] constant({1,2,9}) "
       "z = s32[] constant(5) "
       "y = s32[3] reduce-window(x, z), window={size=2 pad=1_0}, to_apply=max",
       "[5, ?, 9]"},
      {"WindowOfPaddingAlone",
       "e = s32[0] constant({}) "
       "z = s32[] constant(0) "
       "y = s32[2] reduce-window(e, z), window={size=1 pad=1_1 "
       "    lhs_dilate=3}, to_apply=add",
       "[0, 0]"},
      {"SelectAndScatter",
       "x = s32[4] parameter(0) "
       "s = s32[2] parameter(1) "
       "z = s32[] constant(0) "
       "y = s32[4] select-and-scatter(x, s, z), window={size=2 stride=2}, "
       "    select=at_least, scatter=add",
       "[0, 10, 20, 0]", "[[1,5,7,2], [10,20]]"},
      {"SelectAndScatterIsOpenOnlyWhereItComparesANan",
       "ge { "
       "a = f32[] parameter(0) "
       "b = f32[] parameter(1) "
       "c = pred[] compare(a, b), direction=GE } "
       "ENTRY main { "
       "x = f32[3] parameter(0) "
       "s = f32[2] parameter(1) "
       "z = f32[] constant(0) "
       "y = f32[3] select-and-scatter(x, s, z), window={size=2 stride=2 "
       "    pad=0_1}, select=ge, scatter=addf }",
       "[?, ?, 20]", R"([["nan",5,"nan"], [10,20]])"},
      {"OverlappingWindowsSelectOneElement",
       "x = s32[4,2] constant({{1,5},{2,5},{3,6},{4,4}}) "
       "s = s32[2,2] constant({{5,6},{7,8}}) "
       "z = s32[] constant(0) "
       "y = s32[4,2] select-and-scatter(x, s, z), window={size=3x1 "
       "    stride=2x1 pad=0_1x0_0}, select=at_least, scatter=add",
       "[[0, 0], [0, 0], [5, 14], [7, 0]]"},
      {"PaddingIsNeverSelected",
       "x = s32[2] constant({-5,-7}) "
       "s = s32[3] constant({1,10,100}) "
       "z = s32[] constant(0) "
       "y = s32[2] select-and-scatter(x, s, z), window={size=2 pad=1_1}, "
       "    select=at_least, scatter=add",
       "[11, 100]"},
  });
}

TEST(Reductions, ShapeErrors) {
  ExpectRefusals(
      "x = s32[4] parameter(0) "
      "z = s32[] parameter(1) "
      "f = f32[] parameter(2) ",
      {
          {"s32[] reduce(x, z), dimensions={1}, to_apply=add",
           "distinct axes below 1"},
          {"s32[] reduce(x, f), dimensions={0}, to_apply=add", "f32[]"},
          {"s32[] reduce(x, x), dimensions={0}, to_apply=add", "s32[4]"},
          {"s32[] reduce(x, z), dimensions={0}, to_apply=less",
           "gives pred[], not s32[]"},
          {"s32[] reduce(x, x, z), dimensions={0}, to_apply=add",
           "one init for each array"},
          {"s32[4] reduce-window(x, z), window={size=1 stride=0}, to_apply=add",
           "must be at least 1"},
          {"s32[4] reduce-window(x, z), window={size=1x1}, to_apply=add",
           "2 entries for 1 dimension(s)"},
          {"s32[3] reduce-window(x, z), window={size=2 rhs_reversal=1}, "
           "to_apply=add",
           "can be reversed"},
          {"s32[0] reduce-window(x, z), window={size=1 pad=-3_-2}, "
           "to_apply=add",
           "crops more than all"},
          {"s32[4] select-and-scatter(x, x, z), window={size=2}, "
           "select=at_least, scatter=add",
           "must be s32[3], not s32[4]"},
          {"s32[4] select-and-scatter(x, x, z), window={size=1}, select=add, "
           "scatter=add",
           "gives s32[], not pred[]"},
      });
}

}  // namespace
}  // namespace misfold
