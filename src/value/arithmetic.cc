#include "value/arithmetic.h"

#include <functional>

#include "value/enclosure.h"

namespace misfold {
namespace {

// `whole` is the result before wrapping, and `f` the same operation on bounds.
template <typename Function>
Element IntegerResult(DType type, const Element& a, const Element& b,
                      WideInt whole, Function f) {
  const WideInt value = WrapTo(type, whole);
  const uint8_t marks =
      Inherit(a, b) | (value != whole && IsSigned(type) ? kWrapped : 0);
  if (((a.marks | b.marks) & kInexact) == 0)
    return Element::Integer(value).With(marks);
  return InexactInteger(type, value, Corners(Range(type, a), Range(type, b), f),
                        marks);
}

Element ExactReal(double value, double magnitude, int grain, uint8_t marks) {
  Element result = Element::Real(value).With(marks);
  result.magnitude = magnitude;
  result.grain = static_cast<int16_t>(magnitude == 0 ? kCoarsestGrain : grain);
  return result;
}

// Keeps the magnitude of the terms, which later sums are bounded by.
Element RoundedReal(DType type, double value, Interval range, double error,
                    double magnitude, uint8_t marks) {
  Element result = InexactReal(type, value, range.Widened(error), marks);
  if (magnitude > FormatOf(type).max) result.marks |= kMayOverflow;
  if (std::isfinite(result.real()))
    result.magnitude = std::max(result.magnitude, magnitude);
  return result;
}

bool IsPowerOfTwo(const Element& x) {
  int exponent = 0;
  return x.exact() && std::abs(std::frexp(x.real(), &exponent)) == 0.5;
}

bool AreFiniteAndEnclosed(const Element& a, const Element& b) {
  return ((a.marks | b.marks) & kOpen) == 0 && std::isfinite(a.real()) &&
         std::isfinite(b.real());
}

Element Mirrored(const Element& x) {
  Element result = x;
  result.set_real(-x.real());
  result.lo = -x.hi;
  result.hi = -x.lo;
  return result;
}

Element AddReals(DType type, const Element& a, const Element& b) {
  if (!AreFiniteAndEnclosed(a, b))
    return IrregularResult(type, a, b, std::plus<>()).value_or(a);
  const uint8_t marks = Inherit(a, b);
  const double value = a.real() + b.real();
  const double magnitude = a.magnitude + b.magnitude;
  const int grain = std::min(a.grain, b.grain);
  const int a_terms = a.magnitude == 0 ? 0 : a.terms;
  const int b_terms = b.magnitude == 0 ? 0 : b.terms;
  Element result;
  if (a.exact() && b.exact() && FitsSignificand(type, magnitude, grain)) {
    result = ExactReal(value, magnitude, grain, marks);
  } else {
    // Any order of n terms errs by less than (n - 1) * epsilon * magnitude.
    // This is what the operands' own bounds lack of that.
    const double epsilon = FormatOf(type).epsilon;
    const double error = epsilon * a.magnitude * b_terms +
                         epsilon * b.magnitude * a_terms +
                         (a_terms + b_terms > 2 ? FlushError(type, 1) : 0);
    const Interval x = RangeWhenRegrouped(type, a);
    const Interval y = RangeWhenRegrouped(type, b);
    result = RoundedReal(type, value, {x.lo + y.lo, x.hi + y.hi}, error,
                         magnitude, marks);
  }
  result.terms = std::clamp(a_terms + b_terms, 1, kMaxTerms);
  result.growth = std::max({result.growth, a.growth, b.growth});
  result.shrink = std::max({result.shrink, a.shrink, b.shrink});
  return result;
}

Element MultiplyReals(DType type, const Element& a, const Element& b) {
  if (!AreFiniteAndEnclosed(a, b))
    return IrregularResult(type, a, b, std::multiplies<>()).value_or(a);
  const uint8_t marks = Inherit(a, b);
  const double value = a.real() * b.real();
  const double magnitude = a.magnitude * b.magnitude;
  const int grain = a.grain + b.grain;
  Element result;
  if (a.exact() && b.exact() && FitsSignificand(type, magnitude, grain)) {
    result = ExactReal(value, magnitude, grain, marks);
    result.terms = std::min(a.terms + b.terms, kMaxTerms);
  } else {
    const Interval range =
        NonZeroCorners(RangeWhenRegrouped(type, a), RangeWhenRegrouped(type, b),
                       std::multiplies<>());
    result = RoundedReal(type, value, range, FormatOf(type).epsilon * magnitude,
                         magnitude, marks);
    result.terms = std::max(a.terms, b.terms);
  }
  SetScale(type, a.growth + b.growth, a.shrink + b.shrink, result);
  return result;
}

// A tiny term does not make the reciprocal of a sum huge. Only a factor of all
// its terms can, and what remains of each term is at most 2^growth.
int ShrinkOfDivisor(const Element& x, Interval range) {
  const int of_common_factor = x.growth - std::ilogb(range.nearest()) +
                               static_cast<int>(std::bit_width(x.terms));
  return x.terms > 1 ? std::clamp<int>(of_common_factor, 0, x.shrink)
                     : x.shrink;
}

Element DivideReals(DType type, const Element& a, const Element& b) {
  const bool by_zero = b.exact() && b.real() == 0;
  if (!AreFiniteAndEnclosed(a, b)) {
    // The sign of a zero decides that of the quotient, even if `a` is infinite.
    return IrregularResult(type, a, b, std::divides<>())
        .value_or(a)
        .With(by_zero ? kSpecial : 0);
  }
  if (by_zero) return NonFiniteResult(type, a, b, std::divides<>());
  // Divisors may be multiplied with each other first.
  const uint8_t marks =
      Inherit(a, b) |
      (b.growth > 0 && a.shrink + b.growth > FormatOf(type).max_exponent
           ? kMayOverflow
           : 0);
  if (IsPowerOfTwo(b) && !IsSubnormal(type, b.real())) {
    Element reciprocal = Element::Real(1 / b.real()).With(marks);
    reciprocal.growth = b.shrink;
    reciprocal.shrink = b.growth;
    return MultiplyReals(type, a, reciprocal);
  }
  const double value = a.real() / b.real();
  const Interval divisor = RangeWhenRegrouped(type, b);
  if (divisor.Holds(0)) return UndecidedReal(type, value, marks);
  const double magnitude = a.magnitude / divisor.nearest();
  const Interval range =
      NonZeroCorners(RangeWhenRegrouped(type, a), divisor, std::divides<>());
  // Twice a product's error, for a quotient may go through the reciprocal.
  Element result =
      RoundedReal(type, value, range, 2 * FormatOf(type).epsilon * magnitude,
                  magnitude, marks);
  result.terms = a.terms;
  SetScale(type, a.growth + ShrinkOfDivisor(b, divisor), a.shrink + b.growth,
           result);
  return result;
}

bool DivisionOverflows(DType type, WideInt a, WideInt b) {
  return b == 0 || (b == -1 && a == MinInteger(type));
}

}  // namespace

Element Add(DType type, const Element& a, const Element& b) {
  if (IsFloat(type)) return AddReals(type, a, b);
  return IntegerResult(type, a, b, a.integer(type) + b.integer(type),
                       std::plus<>());
}

Element Subtract(DType type, const Element& a, const Element& b) {
  if (IsFloat(type)) return AddReals(type, a, Mirrored(b));
  return IntegerResult(type, a, b, a.integer(type) - b.integer(type),
                       std::minus<>());
}

Element Multiply(DType type, const Element& a, const Element& b) {
  if (IsFloat(type)) return MultiplyReals(type, a, b);
  // Reading u64 as signed keeps the product within 128 bits, and its low half.
  return IntegerResult(type, a, b, WideInt{a.bits} * b.bits,
                       std::multiplies<>());
}

Element Divide(DType type, const Element& a, const Element& b) {
  if (IsFloat(type)) return DivideReals(type, a, b);
  const WideInt x = a.integer(type);
  const WideInt y = b.integer(type);
  const uint8_t marks = a.marks_as_choice() | b.marks_as_choice();
  if (!DivisionOverflows(type, x, y))
    return Element::Integer(x / y).With(marks);
  return Element::Integer(y == 0 ? WrapTo(type, -1) : x)
      .With(marks | kUnspecified);
}

Element Remainder(DType type, const Element& a, const Element& b) {
  const uint8_t marks = a.marks_as_choice() | b.marks_as_choice();
  if (IsFloat(type)) {
    const Element result = Element::Real(std::fmod(a.real(), b.real()));
    return MaybeFlushed(type, result)
        .With(marks | SpecialMark(type, a) | SpecialMark(type, b) |
              (IsSubnormal(type, b.real()) ? kUndecided : 0) |
              (std::isnan(result.real()) ? kSpecial : 0));
  }
  const WideInt x = a.integer(type);
  const WideInt y = b.integer(type);
  if (!DivisionOverflows(type, x, y))
    return Element::Integer(x % y).With(marks);
  return Element::Integer(y == 0 ? x : 0).With(marks | kUnspecified);
}

Element Negate(DType type, const Element& x) {
  if (IsFloat(type))
    return Mirrored(MaybeFlushed(type, x)).With(SpecialMark(type, x));
  return Subtract(type, Element::Integer(0), x);
}

Element Abs(DType type, const Element& x) {
  const Interval range = Range(type, x);
  if (!IsFloat(type)) {
    const Element result = x.integer(type) < 0 ? Negate(type, x) : x;
    if ((x.marks & kInexact) == 0) return result;
    return InexactInteger(type, result.integer(type),
                          {range.nearest(), range.farthest()},
                          result.inherited());
  }
  Element result = x.With(SpecialMark(type, x));
  result.set_real(std::abs(x.real()));
  result.lo = range.nearest();
  result.hi = range.farthest();
  return MaybeFlushed(type, result);
}

}  // namespace misfold
