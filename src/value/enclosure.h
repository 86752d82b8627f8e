// Interval arithmetic that the scalar ops share, to compute the enclosures of
// their results.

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

// The interval of legal values of `x`, which must be neither unspecified nor
// undecided.
Interval Range(DType type, const Element& x);

// The range of `f` over a box on which it is monotonic in each argument.
template <typename Function>
Interval Corners(Interval a, Interval b, Function f) {
  const auto [lo, hi] =
      std::minmax({f(a.lo, b.lo), f(a.lo, b.hi), f(a.hi, b.lo), f(a.hi, b.hi)});
  return {lo, hi};
}

// The same for an `f` that is zero only where an argument is, such as a
// product. A bound that is too small even for a double keeps its sign.
template <typename Function>
Interval NonZeroCorners(Interval a, Interval b, Function f) {
  return Corners(a, b, [&](double x, double y) {
    const double z = f(x, y);
    return z == 0 && x != 0 && y != 0 ? std::copysign(0x1p-1074, z) : z;
  });
}

inline bool IsSubnormal(DType type, double value) {
  return std::abs(value) < FormatOf(type).min_normal && value != 0;
}

// The range of a float as an operand of an inexact product or sum. Even an
// exact sum gets a margin here, since a compiler may reassociate it with that
// operation, and then it does round.
inline Interval RangeWhenRegrouped(DType type, const Element& x) {
  Interval range{x.lo, x.hi};
  if (IsSubnormal(type, x.real())) range = range.Joined({0, 0});
  if (!x.exact()) return range;
  return range.Widened((x.terms - 1) * FormatOf(type).epsilon * x.magnitude);
}

// The marks that the result of arithmetic on `x` gets if `x` is NaN or
// infinite.
inline uint8_t SpecialMark(DType /*type*/, const Element& x) {
  if (std::isfinite(x.real()) || (x.marks & kSpecial) != 0) return 0;
  return std::isnan(x.real()) ? kSpecial | kMetInfinity : kMetInfinity;
}

// kSpecial if an infinity may have led to `x`. A comparison or a conversion to
// an integer leaves no other trace of it.
inline uint8_t HiddenInfinityMark(const Element& x) {
  return (x.marks & kMetInfinity) != 0 ? kSpecial : 0;
}

// Float `x` as an operand. Hardware may read a subnormal as zero.
inline Element MaybeFlushed(DType type, const Element& x) {
  if (!IsSubnormal(type, x.real()) || x.open()) return x;
  Element flushed = x.With(kInexact);
  flushed.lo = std::min(x.lo, 0.0);
  flushed.hi = std::max(x.hi, 0.0);
  return flushed;
}

// How far flushing subnormals moves a sum of `terms` terms. Sums of f16 are
// made in a wider type, so only their operands and result can be flushed.
inline double FlushError(DType type, int64_t terms) {
  return type == DType::kF16
             ? 0
             : 2 * FormatOf(type).min_normal * static_cast<double>(terms);
}

// A float that is known to lie in `range`. Overflow is marked, and underflow
// widens the range. `value` is rounded to the type here.
Element InexactReal(DType type, double value, Interval range, uint8_t marks);

// A float that has a printed value and marks, but no enclosure.
inline Element UndecidedReal(DType type, double value, uint8_t marks) {
  return Element::Real(RoundTo(type, value))
      .With(marks | ((marks & kOpen) == 0 ? kUndecided : 0));
}

// The result of `f` where an operand or the result is NaN or infinite: a single
// value if every legal operand gives it.
Element NonFiniteResult(DType type, const Element& a, const Element& b,
                        RealFunction f);

// The result of `f` if an operand is unspecified, undecided, NaN or infinite.
inline std::optional<Element> IrregularResult(DType type, const Element& a,
                                              const Element& b,
                                              RealFunction f) {
  if (a.open() || b.open())
    return UndecidedReal(type, f(a.real(), b.real()), Inherit(a, b));
  if (std::isfinite(a.real()) && std::isfinite(b.real())) return std::nullopt;
  return NonFiniteResult(type, a, b, f);
}

// Whether a sum is exact in every order. Its terms are multiples of 2^grain,
// and their absolute values add up to `magnitude`. It is exact if all bits from
// 2^grain up to that total fit the significand, as for 0.5 + 0.25.
inline bool FitsSignificand(DType type, double magnitude, int grain) {
  const FloatFormat& format = FormatOf(type);
  if (grain >= kCoarsestGrain / 2) return magnitude == 0;
  // With a finer grain, a partial sum could be subnormal.
  if (magnitude > format.max || grain < 1 - format.max_exponent) return false;
  const int exponent =
      static_cast<int>(std::bit_cast<uint64_t>(magnitude) >> 52) - 1023;
  return exponent < grain + format.precision;
}

// Records the factors of a product. Another grouping of them may overflow,
// which is marked, or underflow, which widens the enclosure.
void SetScale(DType type, int growth, int shrink, Element& product);

// An integer that is known to lie in `range`.
Element InexactInteger(DType type, WideInt value, Interval range,
                       uint8_t marks);

// An element whose printed value is `a`, and whose enclosure covers both `a`
// and `b`.
Element Either(DType type, const Element& a, const Element& b);

// Whether no legal value of `a` is one of `b`. Zeros of both signs are equal,
// and so are NaNs.
bool Disjoint(DType type, const Element& a, const Element& b);

}  // namespace misfold

#endif  // MISFOLD_VALUE_ENCLOSURE_H_
