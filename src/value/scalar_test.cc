// The scalar rules: enclosures and marks, worked out from IEEE 754 and from the
// specification of StableHLO.

#include "gtest/gtest.h"
#include "value/arithmetic.h"
#include "value/contraction.h"
#include "value/enclosure.h"
#include "value/order.h"
#include "value/rounding.h"
#include "value/transcendental.h"

namespace misfold {
namespace {

constexpr DType kSingle = DType::kF32;

Element Single(double number) { return Element::Of(kSingle, number); }

TEST(Scalar, SumsOfRoundNumbersAreExactAndOthersAreNot) {
  EXPECT_TRUE(Add(kSingle, Single(0.5), Single(0.25)).exact());
  const Element sum = Add(kSingle, Single(0.1), Single(0.2));
  EXPECT_FALSE(sum.exact());
  EXPECT_TRUE(Range(kSingle, sum).Holds(0.3));
  EXPECT_LT(sum.hi - sum.lo, 1e-7);
}

TEST(Scalar, AQuotientByAPowerOfTwoIsExact) {
  const Element quarter = Divide(kSingle, Single(3), Single(-4));
  EXPECT_TRUE(quarter.exact());
  EXPECT_EQ(quarter.real(), -0.75);
  EXPECT_FALSE(Divide(kSingle, Single(41), Single(41)).exact());
}

TEST(Scalar, ASubnormalMayBeZeroAndExcusesNothingElse) {
  const Element tiny = Single(1e-45);
  const Element sum = Add(kSingle, Single(1.5), tiny);
  EXPECT_EQ(sum.inherited(), 0);
  EXPECT_TRUE(Disjoint(kSingle, sum, Single(1.5001)));
  const Element product = Multiply(kSingle, tiny, Single(1e38));
  EXPECT_TRUE(Range(kSingle, product).Holds(0));
  EXPECT_TRUE(Range(kSingle, product).Holds(1.4e-7));
  EXPECT_FALSE(Range(kSingle, product).Holds(1e-6));
  EXPECT_FALSE(
      Compare(kSingle, Direction::kGt, false, tiny, Single(0)).exact());
}

TEST(Scalar, UnderflowWidensByTheSmallestNormalNumber) {
  for (double x : {-100.0, -1000.0}) {
    const Element result = Exp(kSingle, Single(x));
    EXPECT_EQ(result.inherited(), 0);
    EXPECT_EQ(result.lo, 0);
    EXPECT_NEAR(result.hi, 0x1p-126, 0x1p-140);
  }
}

TEST(Scalar, AnotherGroupingOfFactorsMayUnderflow) {
  // 1e-30 * 1e-30 is 0, so the product may be too.
  const Element product = Multiply(
      kSingle, Multiply(kSingle, Single(1e30), Single(1e-30)), Single(1e-30));
  EXPECT_TRUE(Range(kSingle, product).Holds(0));
  EXPECT_FALSE(Range(kSingle, product).Holds(1e-29));
}

TEST(Scalar, ASubnormalFactorOfDoublesMayBeZero) {
  const Element tiny = Element::Real(0x1p-1074);
  const Element huge = Element::Real(0x1p800);
  const Shape scalar(DType::kF64);
  Tensor dot(scalar);
  Contract(Numerics::kEnclosures, {1, 1, 1}, {Tensor::Filled(scalar, tiny), 0},
           {Tensor::Filled(scalar, huge), 0}, dot, 0);
  for (const Element& product :
       {Multiply(DType::kF64, tiny, huge), dot.At(0)}) {
    EXPECT_TRUE(Range(DType::kF64, product).Holds(0));
    EXPECT_TRUE(Range(DType::kF64, product).Holds(0x1p-274));
  }
}

TEST(Scalar, ABoundTooSmallForADoubleIsNotZero) {
  constexpr DType kDouble = DType::kF64;
  const Element about_zero = InexactReal(kDouble, 0, {-0x1p-600, 0x1p-600}, 0);
  for (const Element& result :
       {Multiply(kDouble, about_zero, Element::Real(0x1p-600)),
        Divide(kDouble, about_zero, Element::Real(0x1.8p600)),
        Atan2(kDouble, about_zero, Element::Real(0x1p600)),
        Power(kDouble, about_zero, Element::Real(3))}) {
    EXPECT_LT(result.lo, 0);
    EXPECT_GT(result.hi, 0);
  }
}

TEST(Scalar, AnyValueOfAFactorCountsWhenFactorsAreRegrouped) {
  const auto product = [](double a, const Element& b, double c) {
    return Multiply(kSingle, Multiply(kSingle, Single(a), b), Single(c));
  };
  // 0.99 * 2^-126 may be flushed, and 2.5 * 2^127 overflows.
  const Element about_one = InexactReal(kSingle, 1, {0.99, 2.5}, 0);
  EXPECT_LE(product(0x1p100, about_one, 0x1p-126).lo, 0);
  EXPECT_NE(product(0x1p-100, about_one, 0x1p127).marks & kMayOverflow, 0);
}

TEST(Scalar, APowerOfMinusInfinityNeedsAnExactExponent) {
  const Element base = Single(-HUGE_VAL);
  EXPECT_EQ(Power(kSingle, base, Single(3)).marks, kMetInfinity);
  EXPECT_TRUE(
      Power(kSingle, base, InexactReal(kSingle, 3.25, {2.5, 3.5}, 0)).open());
}

TEST(Scalar, ALongIntegerIsRoundedOnce) {
  // As a double it would be the tie with 0x1.9p54, and go up.
  const Element below_tie = Element::Integer((int64_t{0x18f} << 46) - 1);
  EXPECT_EQ(Convert(DType::kS64, DType::kBF16, below_tie).real(), 0x1.8ep54);
}

TEST(Scalar, TellsALimitFromOverflowAndFromADomainError) {
  EXPECT_EQ(Exp(kSingle, Single(-HUGE_VAL)).marks, kMetInfinity);
  EXPECT_EQ(Exp(kSingle, Single(100)).marks, kOverflowed);
  EXPECT_EQ(Sqrt(kSingle, Single(-1)).marks, kSpecial);
  EXPECT_EQ(Divide(kSingle, Single(1), Single(0)).marks, kSpecial);
}

TEST(Scalar, SmallResultsOfLibraryFunctionsKeepTheirSize) {
  EXPECT_TRUE(Disjoint(kSingle, Logistic(kSingle, Single(-14)), Single(0)));
  EXPECT_TRUE(Disjoint(kSingle, Sine(kSingle, Single(1e-7)), Single(0)));
}

TEST(Scalar, SignedIntegersMarkAWrap) {
  const Element wrapped =
      Add(DType::kS8, Element::Integer(127), Element::Integer(1));
  EXPECT_EQ(wrapped.bits, -128);
  EXPECT_EQ(wrapped.marks, kWrapped);
  EXPECT_EQ(Add(DType::kU8, Element::Integer(255), Element::Integer(1)).marks,
            0);
}

TEST(Scalar, IntegerDivisionTruncatesAndHasNoValueByZero) {
  const auto quotient = [](int a, int b) {
    return Divide(DType::kS8, Element::Integer(a), Element::Integer(b));
  };
  EXPECT_EQ(quotient(-7, 2).bits, -3);
  EXPECT_EQ(quotient(1, 0).marks, kUnspecified);
  EXPECT_EQ(quotient(-128, -1).marks, kUnspecified);
}

TEST(Scalar, AConversionIsUnspecifiedOnlyIfSurelyOutOfRange) {
  EXPECT_EQ(Convert(kSingle, DType::kS8, Single(-2.75)).bits, -2);
  EXPECT_EQ(Convert(kSingle, DType::kS8, Single(128)).marks, kUnspecified);
  const Element about_128 = Divide(kSingle, Single(384), Single(3));
  EXPECT_EQ(Convert(kSingle, DType::kS8, about_128).marks, kUndecided);
}

}  // namespace
}  // namespace misfold
