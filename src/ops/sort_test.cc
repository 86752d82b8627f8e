// Sort and top-k. Values are worked out from the specification.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Sort, Values) {
  ExpectValues({
      {"Sort",
       "x = s32[3] parameter(0) "
       "y = s32[3] sort(x), dimensions={0}, to_apply=less",
       "[-1, 2, 3]", "[[3,-1,2]]"},
      {"EachColumnByItself",
       "x = s32[2,3] constant({{4,2,6},{1,5,3}}) "
       "y = s32[2,3] sort(x), dimensions={0}, to_apply=less",
       "[[1, 2, 3], [4, 5, 6]]"},
      {"StableTiesKeepTheirOrder",
       "by_key { "
       "a = s32[] parameter(0) "
       "b = s32[] parameter(1) "
       "c = s32[] parameter(2) "
       "d = s32[] parameter(3) "
       "l = pred[] compare(a, b), direction=LT } "
       "ENTRY main { "
       "k = s32[4] constant({2,1,2,0}) "
       "i = s32[4] iota(), iota_dimension=0 "
       "y = (s32[4], s32[4]) sort(k, i), dimensions={0}, is_stable=true, "
       "    to_apply=by_key }",
       "[0, 1, 2, 2] [3, 1, 0, 2]"},
      {"UnstableTiesComeInAnyOrder",
       "by_key { "
       "a = s32[] parameter(0) "
       "b = s32[] parameter(1) "
       "c = s32[] parameter(2) "
       "d = s32[] parameter(3) "
       "l = pred[] compare(a, b), direction=LT } "
       "ENTRY main { "
       "k = s32[4] constant({2,1,2,0}) "
       "i = s32[4] iota(), iota_dimension=0 "
       "y = (s32[4], s32[4]) sort(k, i), dimensions={0}, to_apply=by_key }",
       "[0, 1, 2, 2] [3, 1, 0~, 2~]"},
      {"NanBreaksTheOrder",
       "before { "
       "a = f32[] parameter(0) "
       "b = f32[] parameter(1) "
       "l = pred[] compare(a, b), direction=LT } "
       "ENTRY main { "
       "x = f32[3] constant({1,nan,-inf}) "
       "y = f32[3] sort(x), dimensions={0}, to_apply=before }",
       "[?, ?, ?]"},
      {"NanIsLastInTheTotalOrder",
       "before { "
       "a = f32[] parameter(0) "
       "b = f32[] parameter(1) "
       "l = pred[] compare(a, b), direction=LT, type=TOTALORDER } "
       "ENTRY main { "
       "x = f32[3] constant({1,nan,-inf}) "
       "y = f32[3] sort(x), dimensions={0}, to_apply=before }",
       "[-inf, 1, nan]"},
      {"Nothing",
       "e = s32[0] constant({}) "
       "y = s32[0] sort(e), dimensions={0}, to_apply=less",
       "[]"},
      {"TopKPrefersTheLowerIndex",
       "x = s32[4] constant({5,7,1,7}) "
       "y = (s32[3], s32[3]) topk(x), k=3, largest=true",
       "[7, 7, 5] [1, 3, 0]"},
      {"SmallestOfEachRow",
       "x = f32[2,2] constant({{3,-1},{2,4}}) "
       "y = (f32[2,1], s32[2,1]) topk(x), k=1, largest=false",
       "[[-1], [2]] [[1], [0]]"},
  });
}

TEST(Sort, ShapeErrors) {
  ExpectRefusals(
      "x = s32[3] parameter(0) "
      "m = s32[2,3] parameter(1) ",
      {
          {"s32[3] sort(x), dimensions={1}, to_apply=less",
           "distinct axes below 1"},
          {"s32[2,3] sort(m), dimensions={0,1}, to_apply=less",
           "2 entries for 1"},
          {"s32[3] sort(x), dimensions={0}, to_apply=add",
           "gives s32[], not pred[]"},
          {"(s32[3], s32[3]) sort(x, x), dimensions={0}, to_apply=less",
           "takes 2 parameter(s), not 4"},
          {"(s32[4], s32[4]) topk(x), k=4, largest=true",
           "no last axis with 4 elements"},
      });
}

}  // namespace
}  // namespace misfold
