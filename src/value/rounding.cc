#include "value/rounding.h"

#include "value/enclosure.h"
#include "value/order.h"

namespace misfold {
namespace {

// Applies a function that never decreases and gives whole numbers.
Element Step(DType type, const Element& operand, double (*f)(double)) {
  const Element x = MaybeFlushed(type, operand);
  const uint8_t marks = x.inherited() | SpecialMark(type, x);
  const double value = f(x.real());
  const Interval range{f(x.lo), f(x.hi)};
  const bool sign_is_known = !Range(type, x).Holds(0);
  if (x.exact() || x.open() || (range.lo == range.hi && sign_is_known))
    return Element::Real(value).With(marks);
  Element result = Element::Real(value).With(marks | kInexact);
  result.lo = range.lo;
  result.hi = range.hi;
  result.magnitude = range.farthest();
  return result;
}

// A rounding may be skipped as excess precision, so the result encloses both
// `x` and what `round` makes of it.
Element Narrowed(DType type, const Element& x, uint8_t marks,
                 absl::FunctionRef<double(double)> round) {
  const double value = round(x.real());
  if (x.open() || !std::isfinite(x.real()))
    return Element::Real(value).With(marks);
  if (x.exact() && value == x.real()) return MaybeFlushed(type, x).With(marks);
  const Interval rounded{round(x.lo), round(x.hi)};
  if (std::isinf(rounded.farthest())) {
    return Element::Real(value).With(
        marks | kOverflowed | (rounded.lo == rounded.hi ? 0 : kUndecided));
  }
  Element result =
      InexactReal(type, value, rounded.Joined({x.lo, x.hi}), marks);
  result.magnitude = std::max(result.magnitude, x.magnitude);
  result.terms = x.terms;
  return result;
}

// `n` as a double that rounds to a narrower type as `n` itself does. Digits
// that do not fit leave a 1 in the last place, so that they make no false tie.
double WithStickyBit(WideInt n) {
  if (n > -(WideInt{1} << 53) && n < WideInt{1} << 53)
    return static_cast<double>(static_cast<int64_t>(n));
  return static_cast<double>(n >> 11 | ((n & 0x7ff) != 0 ? 1 : 0)) * 0x1p11;
}

Element IntegerToReal(DType from, DType to, const Element& x) {
  const Interval range = Range(from, x);
  const double value = to == DType::kF64
                           ? x.number(from)
                           : RoundTo(to, WithStickyBit(x.integer(from)));
  if (x.open() || (range.lo == value && range.hi == value))
    return Element::Real(value).With(x.inherited());
  const Interval rounded{RoundTo(to, range.lo), RoundTo(to, range.hi)};
  if (std::isinf(rounded.lo) && rounded.lo == rounded.hi)
    return Element::Real(value).With(x.inherited() | kOverflowed);
  return InexactReal(to, value, range.Joined(rounded), x.inherited());
}

Element RealToInteger(DType to, const Element& x) {
  const Element value = Element::Of(to, x.real());
  const uint8_t marks = x.inherited() | HiddenInfinityMark(x);
  const Interval range{std::trunc(x.lo), std::trunc(x.hi)};
  const auto first = static_cast<double>(MinInteger(to));
  const auto end = static_cast<double>(MaxInteger(to) + 1);
  if (x.open()) return value.With(marks);
  if (!(range.hi >= first && range.lo < end))
    return value.With(marks | kUnspecified);
  // Rounding decides whether it is in range.
  if (range.lo < first || range.hi >= end)
    return value.With(marks | kUndecided);
  if (range.lo == range.hi) return value.With(marks);
  return InexactInteger(to, value.integer(to), range, marks);
}

}  // namespace

Element Convert(DType from, DType to, const Element& x) {
  if (from == to) return x;
  if (to == DType::kPred)
    return Compare(from, Direction::kNe, false, x, Element::Of(from, 0));
  if (IsFloat(from) && IsFloat(to)) {
    // An infinity keeps its value in every type: it is only moved.
    const uint8_t marks =
        x.inherited() | (std::isinf(x.real()) ? 0 : SpecialMark(from, x));
    return Narrowed(to, MaybeFlushed(from, x), marks,
                    [to](double y) { return RoundTo(to, y); });
  }
  if (IsFloat(from)) return RealToInteger(to, x);
  if (IsFloat(to)) return IntegerToReal(from, to, x);
  const WideInt value = WrapTo(to, x.integer(from));
  if ((x.marks & kInexact) != 0)
    return InexactInteger(to, value, Range(from, x), x.inherited());
  return Element::Integer(value).With(x.inherited());
}

Element ReducePrecision(DType type, int exponent_bits, int mantissa_bits,
                        const Element& x) {
  const FloatFormat& format = FormatOf(type);
  const int precision = std::min(mantissa_bits, format.precision - 1) + 1;
  const int max_exponent = (1 << (std::min(exponent_bits, 12) - 1)) - 1;
  return Narrowed(type, x, x.inherited() | SpecialMark(type, x), [&](double y) {
    const double rounded = RoundTo(
        type,
        RoundToPrecision(y, precision, 2 - format.max_exponent - precision));
    if (max_exponent >= format.max_exponent || rounded == 0 ||
        !std::isfinite(rounded))
      return rounded;
    // The narrower format has no subnormals.
    if (std::ilogb(rounded) <= -max_exponent) return std::copysign(0.0, y);
    return std::ilogb(rounded) > max_exponent ? std::copysign(HUGE_VAL, y)
                                              : rounded;
  });
}

Element Floor(DType type, const Element& x) {
  return Step(type, x, std::floor);
}
Element Ceil(DType type, const Element& x) { return Step(type, x, std::ceil); }
Element RoundHalfAway(DType type, const Element& x) {
  return Step(type, x, std::round);
}
Element RoundHalfEven(DType type, const Element& x) {
  return Step(type, x, std::nearbyint);
}

Element Sign(DType type, const Element& x) {
  if (IsFloat(type)) {
    return Step(type, x, [](double y) {
      return y == 0 || std::isnan(y) ? y : std::copysign(1.0, y);
    });
  }
  return Maximum(type, Element::Of(type, -1),
                 Minimum(type, x, Element::Integer(1)));
}

Element IsFinite(DType /*type*/, const Element& x) {
  const bool finite = std::isfinite(x.real());
  return Element::Integer(finite ? 1 : 0)
      .With(x.inherited() | HiddenInfinityMark(x) | (finite ? 0 : kSpecial));
}

}  // namespace misfold
