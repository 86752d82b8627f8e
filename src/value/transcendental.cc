#include "value/transcendental.h"

#include "value/arithmetic.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

// The relative error allowed to a library's approximation. The 16-bit types
// are computed in f32, or expanded into a few ops of their own precision.
double ApproximationError(DType type) {
  return FormatOf(type).epsilon * (ByteWidth(type) == 2 ? 3 : 16);
}

struct Curve {
  double (*f)(double);
  // Where the domain begins.
  double start = -HUGE_VAL;
  // For a function that libraries compute as a difference of numbers near 1,
  // which makes the error absolute.
  double absolute_roundings = 0;
  double more_roundings = 0;
};

Element Approximated(DType type, double value, Interval range, double error,
                     uint8_t marks) {
  // Widen each end in proportion to its own magnitude, so that a wide range
  // keeps its sign.
  return InexactReal(type, value,
                     {range.lo - error * std::abs(range.lo),
                      range.hi + error * std::abs(range.hi)},
                     marks);
}

Element Monotonic(DType type, const Element& operand, Curve curve) {
  const Element x = MaybeFlushed(type, operand);
  const auto f = [&](double y, double /*unused*/) { return curve.f(y); };
  if (auto result = IrregularResult(type, x, x, f)) return *result;
  const double value = curve.f(x.real());
  if (!std::isfinite(value))
    return NonFiniteResult(type, x, x, f)
        .With(value > 0 && x.real() > 1 ? kOverflowed : 0);
  const uint8_t marks = x.inherited();
  if (x.lo < curve.start) return UndecidedReal(type, value, marks);
  const double epsilon = FormatOf(type).epsilon;
  const double error =
      ApproximationError(type) + curve.more_roundings * epsilon;
  Interval range = Corners({x.lo, x.hi}, {0, 0}, f)
                       .Widened(epsilon * curve.absolute_roundings);
  // There exp(x) is not zero, but too small even for a double.
  if (value == 0 && x.real() < -1)
    range.hi = std::max(range.hi, FormatOf(type).min_normal);
  return Approximated(type, value, range, error, marks);
}

// For sine and cosine, whose slope is at most 1.
Element Wave(DType type, const Element& x, double (*wave)(double)) {
  if (auto result = IrregularResult(
          type, x, x, [&](double y, double /*unused*/) { return wave(y); }))
    return *result;
  const double value = wave(x.real());
  const double reach =
      std::min(std::max(x.hi - x.real(), x.real() - x.lo), 2.0);
  const Interval range{std::max(value - reach, -1.0),
                       std::min(value + reach, 1.0)};
  // The error is absolute, except that the sine of a small number is small.
  const double size =
      std::min(1.0, std::abs(value) + Range(type, x).farthest());
  return InexactReal(type, value,
                     range.Widened(ApproximationError(type) * size),
                     x.inherited());
}

Element IntegerPower(DType type, const Element& base, const Element& exponent) {
  const uint8_t marks = base.marks_as_choice() | exponent.marks_as_choice();
  Element square = Element::Integer(base.integer(type));
  WideInt remaining = exponent.integer(type);
  if (remaining < 0) {
    if (square.bits == 0) return square.With(marks | kUnspecified);
    if (square.bits != 1 && square.bits != -1)
      return Element::Integer(0).With(marks);
    remaining &= 1;
  }
  Element result = Element::Integer(1);
  for (; remaining > 0; remaining >>= 1) {
    if ((remaining & 1) != 0) result = Multiply(type, result, square);
    square = Multiply(type, square, square);
  }
  return result.With(marks);
}

}  // namespace

Element Sqrt(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::sqrt, .start = 0});
}
Element Rsqrt(DType type, const Element& x) {
  return Monotonic(
      type, x, {.f = [](double y) { return 1 / std::sqrt(y); }, .start = 0});
}
Element Cbrt(DType type, const Element& x) {
  // As pow(x, 1/3), the rounding of the exponent is magnified.
  const double logarithm =
      std::isnormal(x.real()) ? std::abs(std::log(std::abs(x.real()))) : 0;
  return Monotonic(
      type, x,
      {.f = std::cbrt,
       .more_roundings = ByteWidth(type) == 2 ? 0 : logarithm / 3});
}
Element Exp(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::exp});
}
Element Expm1(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::expm1});
}
Element Log(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::log, .start = 0});
}
Element Log1p(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::log1p, .start = -1});
}
Element Logistic(DType type, const Element& x) {
  return Monotonic(type, x,
                   {.f = [](double y) { return 1 / (1 + std::exp(-y)); },
                    .absolute_roundings = 1});
}
Element Tanh(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::tanh});
}
Element Erf(DType type, const Element& x) {
  return Monotonic(type, x, {.f = std::erf});
}
Element Sine(DType type, const Element& x) { return Wave(type, x, std::sin); }
Element Cosine(DType type, const Element& x) { return Wave(type, x, std::cos); }

Element Tan(DType type, const Element& x) {
  const Element result = Monotonic(type, x, {.f = std::tan});
  const bool spans_pole =
      x.hi - x.lo > 1 || std::cos(x.lo) * std::cos(x.hi) <= 0;
  return spans_pole ? result.With(kUndecided) : result;
}

Element Atan2(DType type, const Element& first, const Element& second) {
  const Element y = MaybeFlushed(type, first);
  const Element x = MaybeFlushed(type, second);
  const auto f = [](double a, double b) { return std::atan2(a, b); };
  // On the branch cut, the sign of zero decides.
  const bool on_cut = Range(type, y).Holds(0) && x.lo <= 0;
  if (auto result = IrregularResult(type, y, x, f))
    return result->With(on_cut ? kSpecial : 0);
  const double value = f(y.real(), x.real());
  uint8_t marks = Inherit(y, x);
  if (on_cut) {
    if (!y.exact() || (!x.exact() && x.hi >= 0))
      return UndecidedReal(type, value, marks);
    marks |= kSpecial;
  }
  const Interval range = NonZeroCorners({y.lo, y.hi}, {x.lo, x.hi}, f);
  return Approximated(type, value, range, ApproximationError(type), marks);
}

Element Power(DType type, const Element& first, const Element& second) {
  if (!IsFloat(type)) return IntegerPower(type, first, second);
  const Element base = MaybeFlushed(type, first);
  const Element exponent = MaybeFlushed(type, second);
  const auto f = [](double a, double b) { return std::pow(a, b); };
  // The sign of a power of -inf depends on whether the exponent is odd.
  const bool sign_in_doubt = base.real() == -HUGE_VAL && !exponent.exact();
  if (auto result = IrregularResult(type, base, exponent, f))
    return result->With(sign_in_doubt ? kUndecided : 0);
  const double value = f(base.real(), exponent.real());
  const uint8_t marks = Inherit(base, exponent);
  const Interval bases = Range(type, base);
  const bool whole_exponent = exponent.exact() && exponent.grain >= 0;
  const bool crosses_domain =
      bases.lo < 0 && !(exponent.exact() && (whole_exponent || bases.hi < 0));
  const bool crosses_pole =
      bases.Holds(0) && exponent.lo <= 0 && !(base.exact() && exponent.exact());
  if (crosses_domain || crosses_pole) return UndecidedReal(type, value, marks);
  if (!std::isfinite(value))
    return NonFiniteResult(type, base, exponent, f)
        .With(std::isinf(value) && base.real() != 0 ? kOverflowed : 0);
  Interval range = NonZeroCorners(bases, Range(type, exponent), f);
  if (bases.Holds(0) && exponent.lo > 0) range = range.Joined({0, 0});
  // As exp(y * log(x)), the rounding of the product is magnified.
  const double logarithm = value == 0 ? 0 : std::abs(std::log(std::abs(value)));
  return Approximated(
      type, value, range,
      ApproximationError(type) + 2 * FormatOf(type).epsilon * logarithm, marks);
}

}  // namespace misfold
