#include "oracle/losses.h"

#include "absl/strings/str_replace.h"
#include "testing/testing.h"

namespace misfold {
namespace {

// Both graphs take x, and T is the type of all that has none.
std::string DiffOfX(const std::string& shape, const std::string& before,
                    const std::string& after, const std::string& inputs) {
  const auto graph = [&](const std::string& rest) {
    return absl::StrReplaceAll("x = T parameter(0) " + rest,
                               {{"T ", shape + " "}});
  };
  return Diff(graph(before), graph(after), inputs);
}

TEST(Losses, ATripThroughANarrowerTypeIsWrong) {
  const auto trip = [](const std::string& type, const std::string& narrow,
                       const std::string& inputs) {
    return DiffOfX(type + "[2]", "y = T copy(x)",
                   "h = " + narrow + "[2] convert(x) y = T convert(h)", inputs);
  };
  EXPECT_EQ(trip("f32", "f16", "[[0.1, 3]]"), "wrong-value");
  EXPECT_EQ(trip("f16", "bf16", "[[0.1, 3]]"), "wrong-value");
  EXPECT_EQ(trip("f64", "f32", "[[0.1, 3]]"), "wrong-value");
  EXPECT_EQ(trip("s64", "f16", "[[2049, 3]]"), "wrong-value");
  EXPECT_EQ(trip("s64", "f16", "[[100000, 3]]"), "wrong-value");
  EXPECT_EQ(trip("s32", "f32", "[[16777217, 3]]"), "wrong-value");
  EXPECT_EQ(trip("f32", "f16", "[[0.5, 3]]"), "none");
}

TEST(Losses, GainingPrecisionIsLegal) {
  EXPECT_EQ(DiffOfX("f32[2]", "h = f16[2] convert(x) y = T convert(h)",
                    "y = T copy(x)", "[[0.1, 2049]]"),
            "none");
}

TEST(Losses, CancellationEarnsNoSlack) {
  const auto through = [](const std::string& term) {
    return DiffOfX(
        "f32[]", "y = T copy(x)",
        "c = T constant(" + term + ") s = T add(x, c) y = T subtract(s, c)",
        "[0.7]");
  };
  EXPECT_EQ(through("3"), "none");
  EXPECT_EQ(through("1e5"), "wrong-value");
  EXPECT_EQ(through("1e10"), "wrong-value");
}

TEST(Losses, AnEquallyStableFormulaIsLegalWhereTheOriginalHappensToBeExact) {
  const std::string start =
      "a = T constant(1e9) b = T constant(3) one = T constant(1) ";
  EXPECT_EQ(DiffOfX("f32[]",
                    start + "u = T subtract(one, x) p = T multiply(u, a) "
                            "q = T multiply(x, b) y = T add(p, q)",
                    start + "d = T subtract(b, a) p = T multiply(x, d) "
                            "y = T add(a, p)",
                    "[1]"),
            "none");
}

TEST(Losses, AnOverflowNeedsACauseInTheOriginalOrTheElementsOwnInputs) {
  const auto diff = [](const std::string& inputs) {
    return DiffOfX("f32[2]", "y = T abs(x)",
                   "a = T abs(x) e = T exponential(a) y = T log(e)", inputs);
  };
  EXPECT_EQ(diff("[[100, 1]]"), "wrong-value");
  EXPECT_EQ(diff("[[1e30, 1]]"), "float-special");
  EXPECT_EQ(diff("[[1e30, 100]]"), "wrong-value");
  EXPECT_EQ(diff(R"([["nan", 100]])"), "wrong-value");
}

TEST(Losses, ANanInOneElementDoesNotExcuseAnother) {
  EXPECT_EQ(
      DiffOfX("f32[2]",
              "c = T constant({-1, 1}) p = T multiply(x, c) y = T sqrt(p)",
              "c = T constant({-1, 1}) a = T sqrt(x) b = T sqrt(c) "
              "y = T multiply(a, b)",
              "[[-1, -1]]"),
      "wrong-value");
}

TEST(Losses, AMaskIsNoCauseForAnOverflow) {
  const std::string masked =
      "m = T constant({0, 0, -inf}) s = T add(x, m) z = f32[] constant(0) ";
  const std::string normalized =
      "t = f32[] reduce(e, z), dimensions={0}, to_apply=addf "
      "b = T broadcast(t), dimensions={} y = T divide(e, b)";
  EXPECT_EQ(
      DiffOfX("f32[3]",
              masked +
                  "c = T constant({100, 100, 100}) d = T subtract(s, c) "
                  "e = T exponential(d) " +
                  normalized,
              masked + "e = T exponential(s) " + normalized, "[[100, 1, 1]]"),
      "wrong-value");
}

TEST(Losses, AChoiceThatRoundingCouldTipExcusesNoOverflow) {
  const std::string start =
      "c = T constant(1000) m = T multiply(x, x) s = T remainder(m, c) ";
  EXPECT_EQ(DiffOfX("f32[]", start + "y = T copy(s)",
                    start + "e = T exponential(s) y = T log(e)", "[10]"),
            "wrong-value");
}

TEST(Losses, ABackEndMaySkipThePaddingThatAnInfiniteWeightMeets) {
  const std::string start = "c = T constant({{{-inf}}}) ";
  EXPECT_EQ(
      DiffOfX("f32[1,1,1]", start + "y = T constant({{{0}}})",
              start + "y = T convolution(x, c), window={size=1 pad=1_-1}, "
                      "dim_labels=bf0_oi0->bf0",
              "[[[[2]]]]"),
      "float-special");
}

TEST(Losses, OnlyPaddingExcusesAnInfiniteWeight) {
  const auto convolved = [](const std::string& weight, const std::string& pad) {
    return DiffOfX("f16[1,1,1]", "y = T constant({{{0}}})",
                   "z = T subtract(x, x) c = " + weight +
                       " y = T convolution(z, c), window={size=1 pad=" + pad +
                       "}, dim_labels=bf0_oi0->bf0",
                   "[[[[2]]]]");
  };
  const std::string too_large = "s32[1,1,1] constant({{{100000}}})";
  EXPECT_EQ(convolved(too_large, "1_-1"), "float-special");
  EXPECT_EQ(convolved(too_large, "0_0"), "wrong-value");
  EXPECT_EQ(convolved("T constant({{{inf}}})", "0_0"), "wrong-value");
}

TEST(Losses, ANaNThatABodyDropsMayMeetPadding) {
  const auto called = [](const std::string& operands) {
    return absl::StrReplaceAll(
        "body { x = T parameter(0) n = T divide(x, x) z = T constant({{{0}}}) "
        "y = T convolution(" +
            operands +
            "), window={size=1 pad=1_-1}, dim_labels=bf0_oi0->bf0 } "
            "ENTRY main { x = T parameter(0) y = T call(x), to_apply=body }",
        {{" T ", " f32[1,1,1] "}});
  };
  EXPECT_EQ(Diff(called("n, z"), called("z, n"), "[[[[0]]]]"), "float-special");
}

TEST(Losses, AWrapOfItsOwnDoesNotExcuseARewrite) {
  const std::string rest =
      " l = T log(f) i = s32[] convert(l) y = s32[] add(i, i)";
  EXPECT_EQ(DiffOfX("f32[]", "f = T copy(x)" + rest,
                    "h = f16[] convert(x) f = T convert(h)" + rest, "[100000]"),
            "wrong-value");
}

TEST(Losses, TheSignOfAZeroMayTurnAnInfiniteQuotient) {
  const auto clamped = [](const std::string& zero) {
    return "z = T constant(" + zero +
           ") one = T constant(1) q = T divide(x, z) "
           "m = T maximum(q, z) y = T minimum(m, one)";
  };
  EXPECT_EQ(DiffOfX("f32[]", clamped("0"), clamped("-0"), R"(["-inf"])"),
            "float-special");
}

TEST(Losses, RegroupedFactorsMayOverflow) {
  const std::string start = "a = T constant(1e30) b = T constant(1e-30) ";
  EXPECT_EQ(
      DiffOfX(
          "f32[]",
          start +
              "p = T multiply(a, b) q = T multiply(p, a) y = T multiply(q, x)",
          start +
              "p = T multiply(a, a) q = T multiply(p, b) y = T multiply(q, x)",
          "[2]"),
      "float-special");
}

}  // namespace
}  // namespace misfold
