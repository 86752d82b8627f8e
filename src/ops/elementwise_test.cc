// Elementwise ops and conversions. Values are worked out from the
// specification. value/enclosure_test.cc checks the float functions.

#include "testing/op_cases.h"

namespace misfold {
namespace {

TEST(Elementwise, Integers) {
  ExpectValues({
      {"DivisionTruncates",
       "a = s32[3] parameter(0) "
       "b = s32[3] parameter(1) "
       "q = s32[3] divide(a, b) "
       "r = s32[3] remainder(a, b) "
       "y = (s32[3], s32[3]) tuple(q, r)",
       "[-3, ?, -3] [-1, ?, 1]", "[[-7,1,7], [2,0,-2]]"},
      {"LowestByMinusOne",
       "a = s8[] parameter(0) "
       "b = s8[] parameter(1) "
       "y = s8[] divide(a, b)",
       "?", "[-128, -1]"},
      {"IntegersKeepAllBits",
       "a = s64[] parameter(0) "
       "y = s64[] add(a, a)",
       "9223372036854775806", "[4611686018427387903]"},
      {"ShiftsBeyondTheWidth",
       "a = s8[2] parameter(0) "
       "n = s8[2] parameter(1) "
       "l = s8[2] shift-right-logical(a, n) "
       "r = s8[2] shift-right-arithmetic(a, n) "
       "c = s8[2] count-leading-zeros(a) "
       "y = (s8[2], s8[2], s8[2]) tuple(l, r, c)",
       "[124, 0] [-4, -1] [0, 0]", "[[-8,-8], [1,8]]"},
      {"ClampAndSelect",
       "x = s32[3] parameter(0) "
       "a = s32[] constant(0) "
       "b = s32[] constant(5) "
       "c = s32[3] clamp(a, x, b) "
       "p = pred[3] compare(c, x), direction=EQ "
       "n = s32[3] negate(c) "
       "y = s32[3] select(p, x, n)",
       "[0, 2, -5]", "[[-1,2,9]]"},
      {"ProductsWrap",
       "a = u64[2] constant({18446744073709551615,4294967296}) "
       "b = u64[2] constant({3,4294967296}) "
       "y = u64[2] multiply(a, b)",
       "[18446744073709551613, 0]"},
      {"UnsignedQuotient",
       "a = u64[1] constant({18446744073709551615}) "
       "b = u64[1] constant({2}) "
       "y = u64[1] divide(a, b)",
       "[9223372036854775807]"},
      {"UnsignedOrder",
       "a = u64[1] constant({18446744073709551615}) "
       "b = u64[1] constant({1}) "
       "y = u64[1] maximum(a, b)",
       "[18446744073709551615]"},
      {"NegativeExponents",
       "a = s32[6] constant({2,-1,-1,1,0,-2}) "
       "b = s32[6] constant({-1,-3,-2,-7,0,3}) "
       "y = s32[6] power(a, b)",
       "[0, -1, 1, 1, 1, -8]"},
      {"ShiftAmountsAreUnsigned",
       "a = s8[3] constant({3,3,3}) "
       "b = s8[3] constant({6,8,-1}) "
       "y = s8[3] shift-left(a, b)",
       "[-64, 0, 0]"},
      {"And",
       "a = s8[2] constant({12,-1}) "
       "b = s8[2] constant({10,5}) "
       "y = s8[2] and(a, b)",
       "[8, 5]"},
      {"Or",
       "a = s8[2] constant({12,-1}) "
       "b = s8[2] constant({10,5}) "
       "y = s8[2] or(a, b)",
       "[14, -1]"},
      {"Xor",
       "a = s8[2] constant({12,-1}) "
       "b = s8[2] constant({10,5}) "
       "y = s8[2] xor(a, b)",
       "[6, -6]"},
      {"SumOfPredicatesIsOr",
       "a = pred[3] constant({true,true,false}) "
       "b = pred[3] constant({true,false,false}) "
       "y = pred[3] add(a, b)",
       "[true, true, false]"},
      {"Not",
       "x = u8[2] constant({0,200}) "
       "y = u8[2] not(x)",
       "[255, 55]"},
      {"NotOfPredicates",
       "x = pred[2] constant({true,false}) "
       "y = pred[2] not(x)",
       "[false, true]"},
      {"PopulationCountStopsAtTheWidth",
       "x = s16[3] constant({-1,5,0}) "
       "y = s16[3] popcnt(x)",
       "[16, 2, 0]"},
      {"LeadingZeros",
       "x = u16[3] constant({0,1,256}) "
       "y = u16[3] count-leading-zeros(x)",
       "[16, 15, 7]"},
      {"AbsOfTheLowest",
       "x = s8[2] constant({-128,-3}) "
       "y = s8[2] abs(x)",
       "[-128, 3]"},
      {"Sign",
       "x = s32[3] constant({-7,0,9}) "
       "y = s32[3] sign(x)",
       "[-1, 0, 1]"},
      {"ClampWithCrossedBoundsGivesTheUpper",
       "x = s32[3] constant({1,2,3}) "
       "z = s32[] constant(0) "
       "c = s32[] constant(9) "
       "y = s32[3] clamp(c, x, z)",
       "[0, 0, 0]"},
  });
}

TEST(Elementwise, Floats) {
  ExpectValues({
      {"QuotientsAreInexact",
       "a = f32[] parameter(0) "
       "s = f32[] add(a, a) "
       "q = f32[] divide(s, a) "
       "y = (f32[], f32[]) tuple(s, q)",
       "6 2~", "[3]"},
      {"HalfAwayFromZero",
       "x = f32[4] constant({-2.5,0.5,1.5,-0.25}) "
       "y = f32[4] round-nearest-afz(x)",
       "[-3, 1, 2, -0]"},
      {"HalfToEven",
       "x = f32[3] constant({-2.5,0.5,1.5}) "
       "y = f32[3] round-nearest-even(x)",
       "[-2, 0, 2]"},
      {"Floor",
       "x = f32[2] constant({-0.5,1.5}) "
       "y = f32[2] floor(x)",
       "[-1, 1]"},
      {"Ceil",
       "x = f32[2] constant({-0.5,1.5}) "
       "y = f32[2] ceil(x)",
       "[-0, 2]"},
      {"SignKeepsZerosAndNan",
       "x = f32[4] constant({-0,nan,-inf,3}) "
       "y = f32[4] sign(x)",
       "[-0, nan, -1, 1]"},
      {"IsFinite",
       "x = f16[3] constant({65504,inf,nan}) "
       "y = pred[3] is-finite(x)",
       "[true, false, false]"},
      {"RemainderHasTheSignOfTheDividend",
       "a = f32[3] constant({-5.5,5.5,3}) "
       "b = f32[3] constant({2,-2,inf}) "
       "y = f32[3] remainder(a, b)",
       "[-1.5, 1.5, 3]"},
      {"MaximumPassesNanOn",
       "a = f32[3] constant({nan,1,-0}) "
       "b = f32[3] constant({1,nan,0}) "
       "y = f32[3] maximum(a, b)",
       "[nan, nan, 0]"},
      {"MinimumOrdersZeros",
       "a = f32[2] constant({0,-inf}) "
       "b = f32[2] constant({-0,1}) "
       "y = f32[2] minimum(a, b)",
       "[-0, -inf]"},
      {"NanIsUnordered",
       "a = f32[3] constant({nan,-0,2}) "
       "b = f32[3] constant({nan,0,1}) "
       "y = pred[3] compare(a, b), direction=GE",
       "[false, true, true]"},
      {"NanDiffersFromItself",
       "a = f32[2] constant({nan,-0}) "
       "b = f32[2] constant({nan,0}) "
       "y = pred[2] compare(a, b), direction=NE",
       "[true, false]"},
      {"TotalOrder",
       "a = f32[3] constant({-0,inf,-1}) "
       "b = f32[3] constant({0,nan,-2}) "
       "y = pred[3] compare(a, b), direction=LT, type=TOTALORDER",
       "[true, true, false]"},
  });
}

TEST(Elementwise, Conversions) {
  ExpectValues({
      {"ConvertOutOfRange",
       "x = f32[3] parameter(0) "
       "y = s8[3] convert(x)",
       "[-1, ?, ?]", R"([[-1.75, 300, "nan"]])"},
      {"BitcastConvertSplits",
       "x = u16[] parameter(0) "
       "y = u8[2] bitcast-convert(x)",
       "[2, 1]", "[258]"},
      {"NarrowingWraps",
       "x = s32[2] constant({200,-129}) "
       "y = s8[2] convert(x)",
       "[-56, 127]"},
      {"WideningExtendsTheSign",
       "x = s8[1] constant({-1}) "
       "y = u32[1] convert(x)",
       "[4294967295]"},
      {"OnlyZeroIsFalse",
       "x = f32[3] constant({0.25,-0,nan}) "
       "y = pred[3] convert(x)",
       "[true, false, true]"},
      {"TruncationComesBeforeTheRange",
       "x = f32[3] constant({-0.75,255.5,256}) "
       "y = u8[3] convert(x)",
       "[0, 255, ?]"},
      {"TiesGoToEven",
       "x = s32[4] constant({2049,2051,2050,65520}) "
       "y = f16[4] convert(x)",
       "[2048~, 2052~, 2050, inf]"},
      {"BitsOfAFloat",
       "x = f32[2] constant({1,-0}) "
       "y = u32[2] bitcast-convert(x)",
       "[1065353216, 2147483648]"},
      {"BitcastConvertJoins",
       "x = u8[2] constant({128,63}) "
       "y = bf16[] bitcast-convert(x)",
       "1"},
      {"ReducePrecision",
       "x = f32[4] constant({1.125,1.375,1.25,70000}) "
       "y = f32[4] reduce-precision(x), exponent_bits=5, mantissa_bits=2",
       "[1~, 1.5~, 1.25, inf]"},
  });
}

TEST(Elementwise, ShapeErrors) {
  ExpectRefusals(
      "x = s32[3] parameter(0) "
      "m = s32[2,3] parameter(1) "
      "f = f32[3] parameter(2) "
      "p = pred[3] parameter(3) ",
      {
          {"s32[3] add(x, m)", "must be s32[3], not s32[2,3]"},
          {"s32[3] add(x, f)", "must be s32[3], not f32[3]"},
          {"s32[3] add(x)", "takes 2 operand(s), not 1"},
          {"s32[3] sqrt(x)", "operand of type s32"},
          {"f32[3] and(f, f)", "operand of type f32"},
          {"pred[3] subtract(p, p)", "operand of type pred"},
          {"s32[3] compare(x, x), direction=LT", "gives pred[3]"},
          {"pred[3] compare(x, x), direction=LT, type=TOTALORDER",
           "does not suit s32"},
          {"s32[3] select(x, x, x)", "the condition must be pred[3]"},
          {"s32[3] select(p, x, f)", "the second branch must be s32[3]"},
          {"s32[3] clamp(m, x, x)", "not s32[2,3]"},
          {"s64[] bitcast-convert(x)", "the last dimension must be 2"},
          {"f32[3] reduce-precision(f), exponent_bits=0, mantissa_bits=1",
           "at least 1"},
      });
}

}  // namespace
}  // namespace misfold
