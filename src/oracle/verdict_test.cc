#include "oracle/verdict.h"

#include "absl/strings/str_replace.h"
#include "oracle/enclose.h"
#include "testing/testing.h"

namespace misfold {
namespace {

TEST(Verdict, IntegersCompareAtFullWidth) {
  EXPECT_EQ(Diff("y = s64[] constant(9007199254740993)",
                 "y = s64[] constant(9007199254740992)", "[]"),
            "wrong-value");
}

TEST(Verdict, ExactFloatsHaveNoTolerance) {
  EXPECT_EQ(
      Diff("y = f32[] constant(1)", "y = f32[] constant(1.0000001)", "[]"),
      "wrong-value");
}

TEST(Verdict, ASubnormalPartialSumMayBeFlushed) {
  EXPECT_EQ(Diff("a = f32[3] constant({2.44e-38, -2.4e-38, 2.4e-35}) b = "
                 "f32[3] constant({1, 1, 1}) y = f32[] dot(a, b), "
                 "lhs_contracting_dims={0}, rhs_contracting_dims={0}",
                 "y = f32[] constant(2.4e-35)", "[]"),
            "none");
}

TEST(Verdict, AnInitThatHidesAnInexactValueIsNoIdentity) {
  const std::string start =
      "a = f32[] parameter(0) q = f32[] divide(a, a) f = f32[] floor(q) i = "
      "s32[] convert(f) ";
  EXPECT_EQ(Diff(start + "one = s32[] constant(1) y = s32[] reduce-window(i, "
                         "one), to_apply=max",
                 start + "y = s32[] constant(0)", "[41]"),
            std::string(Skip(SkipReason::kAllUnspecified).text()));
}

TEST(Verdict, AChangedTypeOrRankIsAWrongShape) {
  EXPECT_EQ(Diff("y = s32[] constant(1)", "y = s32[1] constant({1})", "[]"),
            "wrong-shape");
  EXPECT_EQ(Diff("y = s32[] constant(1)", "y = u32[] constant(1)", "[]"),
            "wrong-shape");
}

TEST(Verdict, AReciprocalMayMoveAFloorByOneStepOnly) {
  const auto floor_of = [](const std::string& rest) {
    return "x = f32[2] parameter(0) c = f32[2] constant" + rest +
           " y = f32[2] floor(q)";
  };
  const std::string quotient = floor_of("({41, 41}) q = f32[2] divide(x, c)");
  EXPECT_EQ(
      Diff(quotient,
           floor_of("({0.024390243, 0.024390243}) q = f32[2] multiply(x, c)"),
           "[[41, 430]]"),
      "none");
  EXPECT_EQ(
      Diff(quotient, floor_of("({0.026, 0.026}) q = f32[2] multiply(x, c)"),
           "[[41, 430]]"),
      "wrong-value");
}

TEST(Verdict, ASumMayLoseWhatItsLargestTermAbsorbs) {
  EXPECT_THAT(
      Diff("x = f32[] parameter(0) a = f32[] constant(1e8) b = f32[] "
           "constant(1) s = f32[] add(x, a) y = f32[] add(s, b)",
           "x = f32[] parameter(0) a = f32[] constant(1e8) y = f32[] add(x, a)",
           "[-1e8]"),
      "none");
}

TEST(Verdict, OverflowIsApartUnlessAnotherElementIsWrong) {
  const std::string square = "x = s8[2] parameter(0) m = s8[2] multiply(x, x) ";
  EXPECT_EQ(Diff(square + "y = s8[2] abs(m)", square, "[[12, 2]]"), "overflow");
  EXPECT_EQ(Diff(square, square + "y = s8[2] negate(m)", "[[12, 2]]"),
            "wrong-value");
}

TEST(Verdict, TheSignOfZeroPicksTheSideOfABranchCut) {
  const std::string start =
      "x = f32[] parameter(0) w = f32[] parameter(1) n = f32[] negate(x) ";
  const auto diff = [&](const char* inputs) {
    return Diff(start + "y = f32[] atan2(x, w)",
                start + "y = f32[] atan2(n, w)", inputs);
  };
  EXPECT_EQ(diff("[0, -1]"), "float-special");
  EXPECT_EQ(diff(R"([0, "-inf"])"), "float-special");
  EXPECT_EQ(diff(R"([1, "-inf"])"), "wrong-value");
}

TEST(Verdict, ArithmeticOnInfinityIsSpecialAndMovingItIsNot) {
  const std::string start = "x = f32[] parameter(0) z = f32[] constant(0) ";
  EXPECT_EQ(Diff(start + "y = f32[] multiply(x, z)", start, R"(["inf"])"),
            "float-special");
  EXPECT_EQ(Diff(start + "y = f32[] copy(x)", start, R"(["inf"])"),
            "wrong-value");
}

TEST(Verdict, WhatIsNotComparedIsNoPass) {
  const std::string start = "x = s32[] parameter(0) z = s32[] constant(0) ";
  EXPECT_EQ(Diff(start + "y = s32[] divide(x, z)", start, "[1]"),
            Skip(SkipReason::kAllUnspecified).text());
  const std::string quotient =
      "x = f32[] parameter(0) q = f32[] divide(x, x) c = f32[] constant(1) y = "
      "pred[] compare(q, c), direction=EQ";
  EXPECT_EQ(Diff(quotient, "x = f32[] parameter(0) y = pred[] constant(false)",
                 "[3]"),
            Skip(SkipReason::kAllUndecided).text());
}

TEST(Verdict, ADefinedElementMustStayDefined) {
  const std::string start = "x = s32[] parameter(0) z = s32[] constant(0) ";
  // The quotient prints as -1 too.
  EXPECT_EQ(Diff(start + "y = s32[] copy(x)", start + "y = s32[] divide(x, z)",
                 "[-1]"),
            "wrong-value");
  EXPECT_EQ(Diff("x = f32[] parameter(0) y = f32[] sqrt(x)",
                 "x = f32[] parameter(0) n = f32[] negate(x) y = f32[] sqrt(n)",
                 "[4]"),
            "wrong-value");
}

TEST(Verdict, AChoiceInDoubtDoesNotProveAnElementUnspecified) {
  // 41 / 41 may round to just below 1.
  const std::string start =
      "x = s32[] parameter(0) w = f32[] parameter(1) z = s32[] constant(0) ";
  const auto diff = [&](const std::string& bound) {
    return Diff(start + "y = s32[] copy(x)",
                start + "q = f32[] divide(w, w) b = f32[] constant(" + bound +
                    ") p = pred[] compare(q, b), direction=GE "
                    "u = s32[] divide(x, z) y = s32[] select(p, x, u)",
                "[5, 41]");
  };
  EXPECT_EQ(diff("0.5"), "none");
  EXPECT_THAT(diff("1"), HasSubstr("undecided"));
  EXPECT_EQ(diff("2"), "wrong-value");
}

TEST(Verdict, ASubnormalOrAMaskExcusesNoOrdinaryDifference) {
  const std::string start =
      "x = f32[] parameter(0) n = f32[] negate(x) c = f32[] parameter(1) e = "
      "f32[] exponential(c) ";
  EXPECT_EQ(Diff(start + "y = f32[] add(x, c)", start + "y = f32[] add(n, c)",
                 "[1.5, 1e-45]"),
            "wrong-value");
  EXPECT_EQ(Diff(start + "y = f32[] add(x, e)", start + "y = f32[] add(n, e)",
                 R"([1.5, "-inf"])"),
            "wrong-value");
}

TEST(Verdict, ARewriteMayMultiplyAnUnusedValueByZero) {
  const auto diff = [](const std::string& type, const std::string& inputs) {
    const std::string start = absl::StrReplaceAll(
        "x = T[2] parameter(0) q = T[2] divide(x, x) u = T[1] slice(q), "
        "slice={[0:1]} "
        "y = T[1] slice(q), slice={[1:2]} ",
        {{"T", type}});
    return Diff(start,
                start + absl::StrReplaceAll("z = T[1] constant({0}) p = T[1] "
                                            "multiply(u, z) s = T[1] add(y, p)",
                                            {{"T", type}}),
                inputs);
  };
  EXPECT_EQ(diff("s32", "[[0, 3]]"), "none");
  EXPECT_EQ(diff("f32", R"([["inf", 3]])"), "float-special");
  // On ordinary inputs, the NaN of one element is no excuse for another.
  EXPECT_EQ(diff("f32", "[[0, 3]]"), "wrong-value");
}

TEST(Verdict, FoldedDivisorsMayOverflow) {
  EXPECT_EQ(Diff("x = f32[] parameter(0) c = f32[] constant(1e30) q = f32[] "
                 "divide(x, c) y = f32[] divide(q, c)",
                 "x = f32[] parameter(0) c = f32[] constant(inf) y = f32[] "
                 "divide(x, c)",
                 "[1e38]"),
            "none");
}

TEST(Verdict, CollidingWritesGiveOneOfTheirValues) {
  const std::string scatter =
      "x = s32[1] constant({0}) i = s32[2] constant({0, 0}) u = s32[2] "
      "constant({50, 60}) y = s32[1] scatter(x, i, u), update_window_dims={}, "
      "inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, "
      "index_vector_dim=1, to_apply=second";
  EXPECT_EQ(Diff(scatter, "y = s32[1] constant({50})", "[]"), "none");
  EXPECT_EQ(Diff(scatter, "y = s32[1] constant({0})", "[]"), "wrong-value");
}

TEST(Verdict, BlamesTheFirstStageThatDiffers) {
  const Graph one = Parse("y = s32[] constant(1)");
  const Graph two = Parse("y = s32[] constant(2)");
  const Answer answer = {.stages = {{{"a"}, one}, {{"b"}, two}, {{"c"}, two}},
                         .failure = {Kind::kCrash, {"d"}}};
  const Verdict verdict = Enclose(one, answer, {Tensors()});
  EXPECT_EQ(verdict.kind, Kind::kWrongValue);
  EXPECT_EQ(verdict.place.stage, "b");
}

}  // namespace
}  // namespace misfold
