// Enclosures against MPFR. Each must hold the exact result and its correct
// rounding, for operands from anywhere in their own enclosures, and must be no
// wider than its stated error.

#include "value/enclosure.h"

#include <mpfr.h>

#include <vector>

#include "absl/strings/str_format.h"
#include "gtest/gtest.h"
#include "support/random.h"
#include "value/arithmetic.h"
#include "value/contraction.h"
#include "value/order.h"
#include "value/rounding.h"
#include "value/transcendental.h"

namespace misfold {
namespace {

constexpr std::array kEveryFloatType = {DType::kF16, DType::kBF16, DType::kF32,
                                        DType::kF64};
// Enough for any sum of products of doubles.
constexpr int kBitsOfSums = 4400;
constexpr int kBitsOfFunctions = 128;

class Exact {
 public:
  explicit Exact(double x = 0, int bits = kBitsOfFunctions) {
    mpfr_init2(number_, bits);
    mpfr_set_d(number_, x, MPFR_RNDN);
  }
  Exact(const Exact&) = delete;
  Exact& operator=(const Exact&) = delete;
  ~Exact() { mpfr_clear(number_); }

  mpfr_ptr get() { return number_; }
  mpfr_srcptr get() const { return number_; }

  // Ties go to even. This shares no code with RoundTo.
  double RoundedTo(DType type) const {
    if (!mpfr_regular_p(number_)) return mpfr_get_d(number_, MPFR_RNDN);
    const FloatFormat& format = FormatOf(type);
    const int64_t grain =
        std::max<int64_t>(mpfr_get_exp(number_), 2 - format.max_exponent) -
        format.precision;
    Exact steps(0, static_cast<int>(mpfr_get_prec(number_)));
    mpfr_mul_2si(steps.get(), number_, -grain, MPFR_RNDN);
    mpfr_rint(steps.get(), steps.get(), MPFR_RNDN);
    mpfr_mul_2si(steps.get(), steps.get(), grain, MPFR_RNDN);
    const double rounded = mpfr_get_d(steps.get(), MPFR_RNDN);
    return std::abs(rounded) > format.max ? std::copysign(HUGE_VAL, rounded)
                                          : rounded;
  }

 private:
  mpfr_t number_;
};

// Whether the oracle holds a target to the enclosure of `x`.
bool IsBinding(const Element& x) {
  return !x.open() && (x.marks & kSpecial) == 0;
}

bool Admits(const Element& x, double y) {
  if (!IsBinding(x)) return true;
  if (!std::isfinite(y) && (x.marks & kNearInfinity) != 0) return true;
  return x.lo <= y && y <= x.hi;
}

bool Admits(const Element& x, const Exact& y) {
  return !IsBinding(x) ||
         (!mpfr_nan_p(y.get()) && mpfr_cmp_d(y.get(), x.lo) >= 0 &&
          mpfr_cmp_d(y.get(), x.hi) <= 0);
}

bool AdmitsWithRounding(DType type, const Element& x, const Exact& y) {
  return Admits(x, y) && Admits(x, y.RoundedTo(type));
}

std::string EnclosureText(const Element& x) {
  return absl::StrFormat("%a in [%a, %a] with marks %d", x.real(), x.lo, x.hi,
                         static_cast<int>(x.marks));
}

// Floats of one type, exact or with an enclosure, and legal values of them.
class FloatSource {
 public:
  explicit FloatSource(DType type)
      : type_(type), format_(FormatOf(type)), random_(static_cast<int>(type)) {}

  Random& random() { return random_; }

  // Between 1/64 and 64, and at most a few roundings wide.
  Element Ordinary() {
    return MaybeWidened(Signed(Scaled(-6, 5)), 4 * format_.epsilon);
  }

  Element Any() {
    const double x = Signed(AnySize());
    return MaybeWidened(
        x, random_.Pick({format_.epsilon, 20 * format_.epsilon, 0.3, 3.0}));
  }

  // A value of the type that `x` may have.
  double Inside(const Element& x) {
    const double y = Exact(Unrounded(x)).RoundedTo(type_);
    return Range(type_, MaybeFlushed(type_, x)).Holds(y) ? y : x.real();
  }

  // The same with excess precision.
  double Unrounded(const Element& x) {
    if (IsSubnormal(type_, x.real()) && random_.Percent(30))
      return std::copysign(0.0, x.real());
    if (x.exact()) return x.real();
    const double share = Fraction();
    const double between = x.lo * share + x.hi * (1 - share);
    // Poles, turning points and steps lie at these.
    const double y =
        random_.Pick({x.lo, x.hi, x.real(), between, std::round(between), 0.0,
                      std::round(between / M_PI_2) * M_PI_2});
    return std::clamp(y, x.lo, x.hi);
  }

 private:
  double Fraction() {
    return static_cast<double>(random_.Bits() >> 11) * 0x1p-53;
  }
  double Signed(double x) { return random_.Percent(35) ? -x : x; }
  double Scaled(int low, int high) {
    // Numbers of few digits make exact results and ties.
    const double digits = random_.Percent(40)
                              ? static_cast<double>(random_.Below(8)) / 8
                              : Fraction();
    return std::ldexp(1 + digits, static_cast<int>(random_.Between(low, high)));
  }
  double Boundary() {
    const double quarter_turns = static_cast<double>(random_.Between(1, 40));
    return random_.Pick(
        {0.0, 0.5, 1.0, 2.0, HUGE_VAL, format_.max, format_.min_normal,
         format_.min_subnormal, 1 / format_.epsilon, std::sqrt(format_.max),
         std::sqrt(format_.min_normal), std::log(format_.max),
         std::log(format_.min_normal), std::log(format_.min_subnormal),
         quarter_turns * M_PI_2});
  }
  double AnySize() {
    const int64_t roll = random_.Below(100);
    if (roll < 30) return Scaled(-4, 4);
    if (roll < 40) return static_cast<double>(random_.Below(12));
    if (roll < 65)
      return Scaled(-format_.max_exponent - format_.precision,
                    format_.max_exponent);
    const double steps =
        random_.Percent(50) ? 0 : static_cast<double>(random_.Between(-3, 3));
    return Boundary() * (1 + steps * format_.epsilon);
  }
  Element MaybeWidened(double number, double width) {
    const double x = Exact(number).RoundedTo(type_);
    if (!std::isfinite(x) || random_.Percent(50)) return Element::Real(x);
    const double reach = width * (x == 0 ? 1 : std::abs(x));
    const double below = reach * Fraction();
    const Element widened =
        InexactReal(type_, x, {x - below, x + reach * Fraction()}, 0);
    return IsBinding(widened) ? widened : Element::Real(x);
  }

  DType type_;
  FloatFormat format_;
  Random random_;
};

int ExactLogistic(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_neg(y, x, rounding);
  mpfr_exp(y, y, rounding);
  mpfr_add_ui(y, y, 1, rounding);
  return mpfr_ui_div(y, 1, y, rounding);
}

// IEEE 754 gives -inf at -0, and MPFR +inf.
int ExactRsqrt(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding) {
  mpfr_sqrt(y, x, rounding);
  return mpfr_ui_div(y, 1, y, rounding);
}

// How far an enclosure may reach beyond the exact results.
enum class Slack {
  kNone,
  kOfTerms,     // An epsilon of the terms' magnitudes.
  kOneEpsilon,  // Of the result, as are the following.
  kTwoEpsilons,
  kLibrary,      // 16 epsilons, or 3 for the 16-bit types.
  kLogarithmic,  // And two for each factor of e in the result.
  kAbsolute,     // And one epsilon of 1.
  kWave,         // kLibrary of 1 or a smaller operand, and the operand's width.
};

struct FloatRule {
  const char* name;
  Slack slack;
  Element (*unary)(DType, const Element&);
  int (*exact_unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
  Element (*binary)(DType, const Element&, const Element&);
  int (*exact_binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  Element Apply(DType type, const Element& a, const Element& b) const {
    return unary != nullptr ? unary(type, a) : binary(type, a, b);
  }
  void ApplyExactly(double a, double b, Exact& result) const {
    if (unary != nullptr) {
      exact_unary(result.get(), Exact(a).get(), MPFR_RNDN);
    } else {
      exact_binary(result.get(), Exact(a).get(), Exact(b).get(), MPFR_RNDN);
    }
  }
  int bits() const {
    return slack == Slack::kOfTerms ? kBitsOfSums : kBitsOfFunctions;
  }
};

constexpr FloatRule kFloatRules[] = {
    {"add", Slack::kOfTerms, nullptr, nullptr, Add, mpfr_add},
    {"subtract", Slack::kOfTerms, nullptr, nullptr, Subtract, mpfr_sub},
    {"multiply", Slack::kOneEpsilon, nullptr, nullptr, Multiply, mpfr_mul},
    {"divide", Slack::kTwoEpsilons, nullptr, nullptr, Divide, mpfr_div},
    {"remainder", Slack::kNone, nullptr, nullptr, Remainder, mpfr_fmod},
    {"maximum", Slack::kNone, nullptr, nullptr, Maximum, mpfr_max},
    {"minimum", Slack::kNone, nullptr, nullptr, Minimum, mpfr_min},
    {"power", Slack::kLogarithmic, nullptr, nullptr, Power, mpfr_pow},
    {"atan2", Slack::kLibrary, nullptr, nullptr, Atan2, mpfr_atan2},
    {"negate", Slack::kNone, Negate, mpfr_neg},
    {"abs", Slack::kNone, Abs, mpfr_abs},
    {"floor", Slack::kNone, Floor, mpfr_rint_floor},
    {"ceil", Slack::kNone, Ceil, mpfr_rint_ceil},
    {"round-nearest-afz", Slack::kNone, RoundHalfAway, mpfr_rint_round},
    {"round-nearest-even", Slack::kNone, RoundHalfEven, mpfr_rint},
    {"sqrt", Slack::kLibrary, Sqrt, mpfr_sqrt},
    {"rsqrt", Slack::kLibrary, Rsqrt, ExactRsqrt},
    {"cbrt", Slack::kLogarithmic, Cbrt, mpfr_cbrt},
    {"exponential", Slack::kLibrary, Exp, mpfr_exp},
    {"exponential-minus-one", Slack::kLibrary, Expm1, mpfr_expm1},
    {"log", Slack::kLibrary, Log, mpfr_log},
    {"log-plus-one", Slack::kLibrary, Log1p, mpfr_log1p},
    {"logistic", Slack::kAbsolute, Logistic, ExactLogistic},
    {"tanh", Slack::kLibrary, Tanh, mpfr_tanh},
    {"erf", Slack::kLibrary, Erf, mpfr_erf},
    {"sine", Slack::kWave, Sine, mpfr_sin},
    {"cosine", Slack::kWave, Cosine, mpfr_cos},
    {"tan", Slack::kLibrary, Tan, mpfr_tan},
};

double StatedError(DType type, Slack slack, const Element& a, const Element& b,
                   Interval results) {
  const double epsilon = FormatOf(type).epsilon;
  const double library = epsilon * (ByteWidth(type) == 2 ? 3 : 16);
  const double size = results.farthest();
  switch (slack) {
    case Slack::kNone:
      return 0;
    case Slack::kOfTerms:
      return epsilon * (a.magnitude + b.magnitude);
    case Slack::kOneEpsilon:
      return epsilon * size;
    case Slack::kTwoEpsilons:
      return 2 * epsilon * size;
    case Slack::kLibrary:
      return library * size;
    case Slack::kLogarithmic:
      return size * (library + 2 * epsilon *
                                   std::max(std::log(size),
                                            -std::log(results.nearest())));
    case Slack::kAbsolute:
      return library * (size + epsilon) + epsilon + FormatOf(type).min_normal;
    case Slack::kWave:
      return library * std::min(1.0, size + a.magnitude) + 2 * (a.hi - a.lo);
  }
  return 0;
}

// Whether `x` reaches no further than `error` beyond `results`, apart from the
// roundings of the bounds themselves, which are doubles.
bool IsTight(const Element& x, Interval results, double error) {
  const Interval widest =
      results.Widened(1.01 * error + 0x1p-51 * results.farthest());
  return widest.Holds(x.lo) && widest.Holds(x.hi);
}

TEST(Enclosures, HoldTheExactResultOfEachOpAndItsRounding) {
  for (DType type : kEveryFloatType) {
    FloatSource source(type);
    // Results become operands, with all that they record of their terms.
    std::vector<Element> earlier(16, Element::Real(1));
    const auto operand = [&] {
      return source.random().Percent(25) ? source.random().Pick(earlier)
                                         : source.Any();
    };
    int binding = 0;
    constexpr int kCases = 12000;
    for (int i = 0; i < kCases; ++i) {
      const FloatRule& rule = kFloatRules[i % std::size(kFloatRules)];
      const Element a = operand();
      const Element b = operand();
      const Element result = rule.Apply(type, a, b);
      if (!IsBinding(result)) continue;
      ++binding;
      if (std::isfinite(result.real()))
        earlier[source.random().Below(std::ssize(earlier))] = result;
      for (int point = 0; point < (a.exact() && b.exact() ? 1 : 4); ++point) {
        const bool rounds = point < 2;
        const double x = rounds ? source.Inside(a) : source.Unrounded(a);
        const double y = rounds ? source.Inside(b) : source.Unrounded(b);
        Exact exact(0, rule.bits());
        rule.ApplyExactly(x, y, exact);
        EXPECT_TRUE(rounds ? AdmitsWithRounding(type, result, exact)
                           : Admits(result, exact))
            << absl::StrFormat(
                   "%s %s(%a, %a) is %a, not %s\nof %s\nand %s", TypeName(type),
                   rule.name, x, y, exact.RoundedTo(DType::kF64),
                   EnclosureText(result), EnclosureText(a), EnclosureText(b));
      }
    }
    EXPECT_GT(binding, kCases * 3 / 4) << TypeName(type);
  }
}

TEST(Enclosures, OfOrdinaryOperandsAreNoWiderThanStated) {
  for (DType type : kEveryFloatType) {
    FloatSource source(type);
    const FloatFormat& format = FormatOf(type);
    for (const FloatRule& rule : kFloatRules) {
      int judged = 0;
      for (int i = 0; i < 100; ++i) {
        const Element a = source.Ordinary();
        const Element b = rule.unary != nullptr ? a : source.Ordinary();
        Interval results = {HUGE_VAL, -HUGE_VAL};
        bool is_normal = true;
        for (const auto& [x, y] :
             {std::pair(a.lo, b.lo), std::pair(a.lo, b.hi),
              std::pair(a.hi, b.lo), std::pair(a.hi, b.hi)}) {
          Exact exact;
          rule.ApplyExactly(x, y, exact);
          const double z = exact.RoundedTo(DType::kF64);
          results = results.Joined({z, z});
          is_normal = is_normal && std::abs(z) > 2 * format.min_normal &&
                      std::abs(z) < format.max / 2;
        }
        const Element result = rule.Apply(type, a, b);
        // An enclosure may span a pole or a step.
        if (!is_normal || results.Holds(0) ||
            (result.open() && !(a.exact() && b.exact())))
          continue;
        ++judged;
        EXPECT_TRUE(IsBinding(result) &&
                    IsTight(result, results,
                            StatedError(type, rule.slack, a, b, results)))
            << absl::StrFormat("%s %s is %s\nof %s\nand %s", TypeName(type),
                               rule.name, EnclosureText(result),
                               EnclosureText(a), EnclosureText(b));
      }
      EXPECT_GT(judged, 15) << TypeName(type) << " " << rule.name;
    }
  }
}

TEST(Enclosures, OfConversionsHoldTheOperandAndItsRounding) {
  for (DType from : kEveryFloatType) {
    FloatSource source(from);
    for (int i = 0; i < 3000; ++i) {
      const DType to = source.random().Pick(kElementTypes);
      if (to == from) continue;
      const Element x = source.Any();
      const double y = source.Inside(x);
      const Element result = Convert(from, to, x);
      const std::string what =
          absl::StrFormat("%a of %s %s to %s", y, TypeName(from),
                          EnclosureText(x), TypeName(to));
      if (!IsFloat(to)) {
        const double whole = to == DType::kPred ? y != 0 : std::trunc(y);
        EXPECT_TRUE(result.open() || Range(to, result).Holds(whole)) << what;
        EXPECT_FALSE(result.open() && x.lo > -1 && x.hi < 128) << what;
        continue;
      }
      EXPECT_TRUE(AdmitsWithRounding(to, result, Exact(y))) << what;
      const double rounded = Exact(x.real()).RoundedTo(to);
      EXPECT_EQ(result.real(), rounded) << what;
      if (!x.exact() || !std::isfinite(rounded) ||
          std::abs(y) <
              2 * std::max(FormatOf(from).min_normal, FormatOf(to).min_normal))
        continue;
      EXPECT_TRUE(IsBinding(result) &&
                  result.hi - result.lo == std::abs(rounded - y))
          << what;
    }
  }
}

TEST(Enclosures, OfConvertedIntegersHoldTheCorrectRounding) {
  Random random(1);
  for (int i = 0; i < 8000; ++i) {
    const DType from = random.Pick(kElementTypes);
    const DType to = random.Pick(kEveryFloatType);
    if (IsFloat(from)) continue;
    // At a tie of the float type, or just beside one.
    const WideInt tie =
        random.Bits() >> (63 - FormatOf(to).precision) | uint64_t{1};
    const WideInt n =
        WrapTo(from, random.Pick({-1, 1}) * (tie << random.Below(56)) +
                         random.Between(-1, 1));
    Exact exact(static_cast<double>(n >> 32) * 0x1p32);
    mpfr_add_ui(exact.get(), exact.get(), static_cast<uint32_t>(n), MPFR_RNDN);
    const Element result = Convert(from, to, Element::Integer(n));
    const double rounded = exact.RoundedTo(to);
    const std::string what = absl::StrFormat(
        "%s %d to %s is %s", TypeName(from), static_cast<int64_t>(n),
        TypeName(to), EnclosureText(result));
    EXPECT_TRUE(AdmitsWithRounding(to, result, exact)) << what;
    EXPECT_EQ(result.real(), rounded) << what;
    if (std::abs(rounded) >= FormatOf(to).max) continue;
    EXPECT_TRUE(IsBinding(result) &&
                IsTight(result, {rounded, rounded},
                        FormatOf(to).epsilon * std::abs(rounded)))
        << what;
  }
}

// Combines `values` in a random order and grouping, and rounds each step.
double FoldedInAnyOrder(DType type, const FloatRule& rule,
                        std::vector<double> values, Random& random) {
  // Sums of f16 are made in a wider type, which flushes none of them.
  const bool flushes = type != DType::kF16 && random.Percent(30);
  while (values.size() > 1) {
    std::swap(values[random.Below(std::ssize(values))], values.back());
    const double last = values.back();
    values.pop_back();
    double& other = values[random.Below(std::ssize(values))];
    Exact step;
    rule.ApplyExactly(last, other, step);
    other = step.RoundedTo(type);
    if (flushes && IsSubnormal(type, other)) other = 0;
  }
  return values[0];
}

constexpr const FloatRule& kSumRule = kFloatRules[0];
constexpr const FloatRule& kProductRule = kFloatRules[2];

TEST(Enclosures, OfSumsAndProductsHoldEveryOrder) {
  for (DType type : kEveryFloatType) {
    FloatSource source(type);
    Random& random = source.random();
    for (int i = 0; i < 1500; ++i) {
      const bool is_sum = i % 3 != 0;
      const bool is_ordinary = i % 2 == 0;
      const FloatRule& rule = is_sum ? kSumRule : kProductRule;
      const int64_t count = random.Between(3, is_sum ? 12 : 5);
      Element result;
      Interval bounds = {0, 0};
      double magnitude = 0;
      std::vector<double> values;
      std::string what = absl::StrCat(TypeName(type), " ", rule.name);
      for (int k = 0; k < count; ++k) {
        const Element x = is_ordinary ? source.Ordinary() : source.Any();
        result = k == 0 ? x : rule.binary(type, result, x);
        bounds = {bounds.lo + x.lo, bounds.hi + x.hi};
        magnitude += x.magnitude;
        values.push_back(source.Inside(x));
        absl::StrAppendFormat(&what, "\n%a of %s", values[k], EnclosureText(x));
      }
      for (int order = 0; order < 3; ++order) {
        const double folded = FoldedInAnyOrder(type, rule, values, random);
        EXPECT_TRUE(Admits(result, folded))
            << what << absl::StrFormat("\nis %a, not ", folded)
            << EnclosureText(result);
      }
      if (!is_sum || !is_ordinary) continue;
      // An epsilon for each addition, of a magnitude that has that error too.
      // `bounds` has its own roundings.
      const auto additions = static_cast<double>(count - 1);
      const double share = additions * FormatOf(type).epsilon;
      EXPECT_TRUE(
          IsBinding(result) &&
          IsTight(result, bounds,
                  (share * (1 + share) + additions * 0x1p-52) * magnitude +
                      FormatOf(type).min_normal))
          << what;
    }
  }
}

void CheckDotProduct(DType type, absl::Span<const Element> row,
                     absl::Span<const Element> column, const Element& result,
                     bool is_ordinary, FloatSource& source) {
  std::string what = absl::StrCat(TypeName(type), " ", EnclosureText(result));
  Exact sum(0, kBitsOfSums);
  std::vector<double> products;
  double magnitude = 0;
  double widths = 0;
  for (size_t k = 0; k < row.size(); ++k) {
    const double x = source.Inside(row[k]);
    const double y = source.Inside(column[k]);
    Exact product;
    kProductRule.ApplyExactly(x, y, product);
    mpfr_add(sum.get(), sum.get(), product.get(), MPFR_RNDN);
    products.push_back(product.RoundedTo(type));
    magnitude += row[k].magnitude * column[k].magnitude;
    widths += (row[k].hi - row[k].lo) * column[k].magnitude +
              (column[k].hi - column[k].lo) * row[k].magnitude;
    absl::StrAppendFormat(&what, "\n%a of %s * %a of %s", x,
                          EnclosureText(row[k]), y, EnclosureText(column[k]));
  }
  EXPECT_TRUE(AdmitsWithRounding(type, result, sum)) << what;
  EXPECT_TRUE(Admits(
      result, FoldedInAnyOrder(type, kSumRule, products, source.random())))
      << what;
  if (!is_ordinary) return;
  // Each side has an epsilon for each term, and one more.
  const double error =
      static_cast<double>(row.size() + 1) * FormatOf(type).epsilon * magnitude;
  EXPECT_TRUE(IsBinding(result) &&
              IsTight(result, {result.lo, result.lo}, 2 * (error + widths)))
      << what;
}

TEST(Enclosures, OfDotProductsHoldEveryOrder) {
  for (DType type : kEveryFloatType) {
    FloatSource source(type);
    for (int i = 0; i < 400; ++i) {
      const bool is_ordinary = i % 2 == 0;
      // Large products take another path.
      const int64_t side = i % 100 < 2 ? 48 : 1;
      const int64_t depth = source.random().Between(side == 1 ? 1 : 2, 6);
      Tensor operands(Shape(type, {2 * side, depth}));
      for (Element& x : operands.mutable_elements())
        x = is_ordinary ? source.Ordinary() : source.Any();
      Tensor results(Shape(type, {side, side}));
      const Element* lhs = operands.elements().data();
      const Element* rhs = lhs + side * depth;
      Contract(Numerics::kEnclosures, {side, side, depth}, {operands, 0},
               {operands, side * depth}, results, 0);
      for (int64_t row = 0; row < side; ++row) {
        const int64_t column = source.random().Below(side);
        CheckDotProduct(type, absl::MakeSpan(lhs + row * depth, depth),
                        absl::MakeSpan(rhs + column * depth, depth),
                        results[row * side + column], is_ordinary, source);
      }
    }
  }
}

}  // namespace
}  // namespace misfold
