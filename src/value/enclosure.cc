#include "value/enclosure.h"

namespace misfold {
namespace {

bool SameReal(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) ||
         (a == b && std::signbit(a) == std::signbit(b));
}

// A result below the smallest normal number may be flushed to zero, or be that
// number, as a library's exp(-100) is.
Interval WithUnderflow(const FloatFormat& format, Interval range) {
  if (range.nearest() >= format.min_normal) return range;
  return range.Joined({range.lo < 0 ? -format.min_normal : 0,
                       range.hi > 0 ? format.min_normal : 0});
}

}  // namespace

Interval Range(DType type, const Element& x) {
  if (IsFloat(type) || (x.marks & kInexact) != 0) return {x.lo, x.hi};
  const double number = x.number(type);
  const Interval point{number, number};
  return std::abs(number) < 0x1p53 ? point
                                   : point.Widened(std::abs(number) * 0x1p-52);
}

Element InexactReal(DType type, double value, Interval range, uint8_t marks) {
  const FloatFormat& format = FormatOf(type);
  value = RoundTo(type, value);
  if (!(range.farthest() <= format.max) || !std::isfinite(value) ||
      std::isnan(range.hi)) {
    const bool surely_overflows =
        std::isinf(value) && std::isinf(RoundTo(type, range.nearest()));
    return Element::Real(value).With(marks | kOverflowed |
                                     (surely_overflows ? 0 : kUndecided));
  }
  range = WithUnderflow(format, range);
  Element result = Element::Real(value).With(marks | kInexact);
  result.lo = std::min(range.lo, value);
  result.hi = std::max(range.hi, value);
  result.magnitude = std::max(-result.lo, result.hi);
  // As a factor it may be any number of its enclosure.
  result.growth = Element::Real(result.magnitude).growth;
  result.shrink =
      std::max<int>(result.shrink, Element::Real(range.nearest()).shrink);
  return result;
}

Element NonFiniteResult(DType type, const Element& a, const Element& b,
                        RealFunction f) {
  const double value = f(a.real(), b.real());
  bool single = true;
  for (double x : {a.lo, a.hi}) {
    for (double y : {b.lo, b.hi}) single = single && SameReal(f(x, y), value);
  }
  // An operand that may or may not be zero has no known sign.
  for (const Element* x : {&a, &b}) {
    if (IsSubnormal(type, x->real()) ||
        (!x->exact() && Range(type, *x).Holds(0)))
      single = false;
  }
  const bool is_limit =
      (std::isinf(a.real()) || std::isinf(b.real())) && !std::isnan(value);
  const uint8_t marks = Inherit(a, b) | SpecialMark(type, a) |
                        SpecialMark(type, b) | (is_limit ? 0 : kSpecial);
  if (!single) return UndecidedReal(type, value, marks);
  if (value == 0 || !std::isfinite(value))
    return Element::Real(value).With(marks);
  const double error = 16 * FormatOf(type).epsilon * std::abs(value);
  return InexactReal(type, value, Interval{value, value}.Widened(error), marks);
}

void SetScale(DType type, int growth, int shrink, Element& product) {
  product.growth = std::min(growth, kMaxScale);
  product.shrink = std::min(shrink, kMaxScale);
  const FloatFormat& format = FormatOf(type);
  if (growth > format.max_exponent) product.marks |= kMayOverflow;
  const bool is_true_zero = product.exact() && product.magnitude == 0;
  if (shrink < format.max_exponent || is_true_zero || product.open() ||
      !std::isfinite(product.real()))
    return;
  // A partial product loses at most itself or the smallest normal number, and
  // the other factors scale that loss.
  const double loss =
      std::min(product.magnitude, std::ldexp(format.min_normal, growth)) +
      format.min_normal;
  product.marks |= kInexact;
  product.lo -= loss;
  product.hi += loss;
  product.magnitude = std::max({product.magnitude, -product.lo, product.hi});
}

Element InexactInteger(DType type, WideInt value, Interval range,
                       uint8_t marks) {
  Element result = Element::Integer(value).With(marks);
  if (result.open()) return result;
  if (range.farthest() >= 0x1p53 ||
      range.lo < static_cast<double>(MinInteger(type)) ||
      range.hi > static_cast<double>(MaxInteger(type))) {
    return result.With(kUndecided);
  }
  result.lo = range.lo;
  result.hi = range.hi;
  return range.lo == range.hi ? result : result.With(kInexact);
}

Element Either(DType type, const Element& a, const Element& b) {
  const uint8_t marks = Inherit(a, b);
  if ((marks & kOpen) != 0) return a.With(marks);
  const bool same = a.exact() && b.exact() && a.bits == b.bits;
  const Interval range = Range(type, a).Joined(Range(type, b));
  if (!IsFloat(type))
    return same ? a.With(marks)
                : InexactInteger(type, a.integer(type), range, marks);
  if (!std::isfinite(a.real()) || !std::isfinite(b.real())) {
    return a.With(marks | (SameReal(a.real(), b.real()) ? 0 : kUndecided));
  }
  Element result = a.With(marks | (same ? 0 : kInexact));
  result.lo = range.lo;
  result.hi = range.hi;
  result.magnitude = std::max(a.magnitude, b.magnitude);
  result.grain = std::min(a.grain, b.grain);
  result.terms = std::max(a.terms, b.terms);
  result.growth = std::max(a.growth, b.growth);
  result.shrink = std::max(a.shrink, b.shrink);
  return result;
}

bool Disjoint(DType type, const Element& a, const Element& b) {
  if (a.open() || b.open()) return false;
  if (!IsFloat(type) && a.exact() && b.exact()) return a.bits != b.bits;
  if (IsFloat(type) && std::isnan(a.real()) != std::isnan(b.real()))
    return true;
  const Interval x = Range(type, a);
  const Interval y = Range(type, b);
  return x.hi < y.lo || y.hi < x.lo;
}

}  // namespace misfold
