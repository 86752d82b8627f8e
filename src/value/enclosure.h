// The steps that the scalar operations share in bounding a result.

#ifndef MISFOLD_VALUE_ENCLOSURE_H_
#define MISFOLD_VALUE_ENCLOSURE_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "value/element.h"

namespace misfold {

struct Interval {
  double lo;
  double hi;

  bool Holds(double x) const { return lo <= x && x <= hi; }
  double farthest() const { return std::max(std::abs(lo), std::abs(hi)); }
  double nearest() const {
    return Holds(0) ? 0 : std::min(std::abs(lo), std::abs(hi));
  }
  Interval Widened(double error) const { return {lo - error, hi + error}; }
  Interval Joined(Interval other) const {
    return {std::min(lo, other.lo), std::max(hi, other.hi)};
  }
};

using RealFunction = absl::FunctionRef<double(double, double)>;

// Every legal value of an element that is not open.
Interval Range(DType type, const Element& x);

// The range of `f` over a box on which it is monotonic in each argument.
template <typename Function>
Interval Corners(Interval a, Interval b, Function f) {
  const auto [lo, hi] =
      std::minmax({f(a.lo, b.lo), f(a.lo, b.hi), f(a.hi, b.lo), f(a.hi, b.hi)});
  return {lo, hi};
}

// The range of a float that is about to enter an inexact product or sum. An
// exact sum may be regrouped with that operation, and then it rounds after all.
Interval RangeWhenRegrouped(DType type, const Element& x);

// kSpecial if arithmetic on float `x` takes in NaN, inf or a subnormal.
inline uint8_t SpecialMark(DType type, const Element& x) {
  const double size = std::abs(x.real());
  return size == 0 || (size >= FormatOf(type).min_normal && size < HUGE_VAL)
             ? 0
             : kSpecial;
}

// kSpecial for a sum of terms so small that flushing a subnormal partial sum
// outweighs rounding. Sums of f16 are made in a wider type.
inline uint8_t TinySumMark(DType type, double magnitude) {
  const FloatFormat& format = FormatOf(type);
  return type != DType::kF16 && magnitude > 0 &&
                 magnitude * format.epsilon < format.min_normal
             ? kSpecial
             : 0;
}

// A float that is known to lie in `range`, with overflow and underflow marked.
// `value` is rounded to the type here.
Element InexactReal(DType type, double value, Interval range, uint8_t marks);

// A float that is all history and no enclosure.
inline Element UndecidedReal(DType type, double value, uint8_t marks) {
  return Element::Real(RoundTo(type, value))
      .With(marks | ((marks & kOpen) == 0 ? kUndecided : 0));
}

// The result of `f` where an operand or the result is NaN or infinite: a single
// value if every legal operand gives it.
Element NonFiniteResult(DType type, const Element& a, const Element& b,
                        RealFunction f);

// The result of `f` if an operand is open, NaN or infinite.
inline std::optional<Element> IrregularResult(DType type, const Element& a,
                                              const Element& b,
                                              RealFunction f) {
  if (a.open() || b.open())
    return UndecidedReal(type, f(a.real(), b.real()), Inherit(a, b));
  if (std::isfinite(a.real()) && std::isfinite(b.real())) return std::nullopt;
  return NonFiniteResult(type, a, b, f);
}

// Whether every order of summing terms of this grain and summed magnitude is
// exact.
bool FitsSignificand(DType type, double magnitude, int grain);

// Records the factors of a product, and marks it if regrouping them can
// overflow or underflow: a folded constant would keep no trace of that.
void SetScale(DType type, int growth, int shrink, Element& product);

// An integer that is known to lie in `range`.
Element InexactInteger(DType type, WideInt value, Interval range,
                       uint8_t marks);

// An element that prints as `a` and may legally be `a` or `b`.
Element Either(DType type, const Element& a, const Element& b);

// Whether no legal value of `a` is one of `b`. Zeros of both signs are equal,
// and so are NaNs.
bool Disjoint(DType type, const Element& a, const Element& b);

}  // namespace misfold

#endif  // MISFOLD_VALUE_ENCLOSURE_H_
