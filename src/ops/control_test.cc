// Tuples, and ops that call computations. Values are worked out from the
// specification.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Control, Values) {
  ExpectValues({
      {"While",
       "go { "
       "i = s32[] parameter(0) "
       "n = s32[] constant(100) "
       "c = pred[] compare(i, n), direction=LT } "
       "twice { "
       "i = s32[] parameter(0) "
       "d = s32[] add(i, i) } "
       "ENTRY main { "
       "x = s32[] parameter(0) "
       "y = s32[] while(x), condition=go, body=twice }",
       "192", "[3]"},
      {"ConditionalTakesTheLastBranchOutOfRange",
       "same { "
       "i = s32[] parameter(0) } "
       "minus { "
       "i = s32[] parameter(0) "
       "d = s32[] negate(i) } "
       "ENTRY main { "
       "x = s32[] parameter(0) "
       "y = s32[] conditional(x, x, x), branch_computations={same, minus} }",
       "-7", "[7]"},
      {"MapCallAndFusion",
       "x = s32[2] parameter(0) "
       "a = s32[] parameter(1) "
       "m = s32[2] map(x, x), dimensions={0}, to_apply=add "
       "c = s32[] call(a, a), to_apply=add "
       "f = s32[] fusion(a, c), kind=kLoop, calls=sub "
       "y = (s32[2], s32[]) tuple(m, f)",
       "[2, 4] -5", "[[1,2], 5]"},
      {"NegativeBranchIndexTakesTheLast",
       "same { "
       "i = s32[] parameter(0) } "
       "minus { "
       "i = s32[] parameter(0) "
       "d = s32[] negate(i) } "
       "ENTRY main { "
       "x = s32[] constant(-1) "
       "y = s32[] conditional(x, x, x), branch_computations={same, minus} }",
       "1"},
      {"TrueTakesTheFirstBranchAndItsOperand",
       "same { "
       "i = s32[] parameter(0) } "
       "minus { "
       "i = s32[] parameter(0) "
       "d = s32[] negate(i) } "
       "ENTRY main { "
       "p = pred[] constant(true) "
       "c = s32[] constant(9) "
       "z = s32[] constant(0) "
       "y = s32[] conditional(p, c, z), true_computation=minus, "
       "    false_computation=same }",
       "-9"},
      {"LoopThatNeverRuns",
       "stop { "
       "i = s32[] parameter(0) "
       "p = pred[] constant(false) } "
       "minus { "
       "i = s32[] parameter(0) "
       "d = s32[] negate(i) } "
       "ENTRY main { "
       "c = s32[] constant(9) "
       "y = s32[] while(c), condition=stop, body=minus }",
       "9"},
      {"MapKeepsTheOrderOfOperands",
       "x = s32[3] constant({1,2,3}) "
       "w = s32[3] constant({10,20,30}) "
       "y = s32[3] map(x, w), dimensions={0}, to_apply=sub",
       "[-9, -18, -27]"},
      {"NestedTuples",
       "x = s32[3] constant({1,2,3}) "
       "c = s32[] constant(9) "
       "t = (s32[3], s32[]) tuple(x, c) "
       "u = (s32[], (s32[3], s32[])) tuple(c, t) "
       "y = (s32[3], s32[]) get-tuple-element(u), index=1",
       "[1, 2, 3] 9"},
  });
}

TEST(Control, ShapeErrors) {
  ExpectRefusals(
      "x = s32[] parameter(0) "
      "f = f32[] parameter(1) "
      "t = (s32[],f32[]) parameter(2) ",
      {
          {"s32[] get-tuple-element(t), index=2", "has no element 2"},
          {"s32[] get-tuple-element(x), index=0", "operand of type s32"},
          {"s32[] call(x), to_apply=add", "takes 2 parameter(s), not 1"},
          {"s32[] call(x, f), to_apply=add",
           "parameter 1 of computation add is s32[], not f32[]"},
          {"s32[] while(x), condition=less, body=add",
           "takes 2 parameter(s), not 1"},
          {"s32[] conditional(x, x), branch_computations={add, add}",
           "one operand for each branch"},
          {"s32[] conditional(f, x), branch_computations={add}",
           "it chooses by a pred[]"},
      });
}

}  // namespace
}  // namespace misfold
