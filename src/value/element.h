// One element of a tensor: one legal value, the interval of all legal values
// (its *enclosure*), and flags on how it was computed (its *marks*).
// docs/verdicts.md explains how these decide a verdict.

#ifndef MISFOLD_VALUE_ELEMENT_H_
#define MISFOLD_VALUE_ELEMENT_H_

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "value/dtype.h"

namespace misfold {

// The marks. All but kInexact are inherited by every result that depends on the
// element.
inline constexpr uint8_t kWrapped = 1;  // A signed integer wrapped.
// Arithmetic met or made a NaN, divided by zero or overflowed, or the sign of a
// zero mattered. That can explain any difference.
inline constexpr uint8_t kSpecial = 2;
inline constexpr uint8_t kUnspecified =
    4;                                    // The specification allows any value.
inline constexpr uint8_t kUndecided = 8;  // No useful enclosure is known.
inline constexpr uint8_t kInexact = 16;   // Any value in [lo, hi] is legal.
// A reduction's init value affected the result, though the specification
// requires it to be an identity. In an original graph, any result is then
// accepted. In a rewritten graph it excuses nothing. A reduction whose body
// depends on the order of its elements gets this mark too.
inline constexpr uint8_t kNoIdentity = 32;
// An operand was already infinite or NaN, as in an attention mask. exp(-inf) is
// exactly 0, so this mark alone excuses a difference only if one of the two
// results is not finite.
inline constexpr uint8_t kMetInfinity = 64;
// This or another grouping of the operands overflows. For example, x / 1e30 /
// 1e30 may become x / (1e30 * 1e30). This mark excuses a difference only if an
// infinity was involved.
inline constexpr uint8_t kMayOverflow = 128;
inline constexpr uint8_t kNearInfinity = kMetInfinity | kMayOverflow;
inline constexpr uint8_t kOverflowed = kSpecial | kMayOverflow;
inline constexpr uint8_t kOpen = kUnspecified | kUndecided;
inline constexpr uint8_t kInherited =
    kWrapped | kSpecial | kOpen | kNoIdentity | kNearInfinity;
// If an element of the original graph has one of these, any value is accepted.
inline constexpr uint8_t kAnyValue = kUnspecified | kNoIdentity;

// The `grain` of zero, which is a multiple of every power of two (see
// Element::grain).
inline constexpr int kCoarsestGrain = 4000;
inline constexpr int kMaxTerms = 65535;
inline constexpr int kMaxScale = 4095;

struct Element {
  // `value` must lie in the range of the element's type.
  static Element Integer(WideInt value) {
    Element element{};
    element.bits = static_cast<int64_t>(value);
    return element;
  }
  // An exact float, as an input or a constant is. `value` must be one of its
  // type.
  static Element Real(double value);
  // The value of `type` that is nearest to `number`; integers saturate.
  static Element Of(DType type, double number);

  // The value that `eval` prints.
  double real() const { return std::bit_cast<double>(bits); }
  void set_real(double value) { bits = std::bit_cast<int64_t>(value); }
  WideInt integer(DType type) const {
    return type == DType::kU64 ? WideInt{static_cast<uint64_t>(bits)}
                               : WideInt{bits};
  }
  double number(DType type) const {
    if (type == DType::kU64)
      return static_cast<double>(static_cast<uint64_t>(bits));
    return IsFloat(type) ? real() : static_cast<double>(bits);
  }

  bool exact() const { return (marks & (kInexact | kOpen)) == 0; }
  bool open() const { return (marks & kOpen) != 0; }
  uint8_t inherited() const { return marks & kInherited; }
  // The marks that a result inherits when this element is its condition or
  // index. If this element is inexact, the result is undecided.
  uint8_t marks_as_choice() const {
    return inherited() | ((marks & kInexact) != 0 ? kUndecided : 0);
  }
  Element With(uint8_t more_marks) const {
    Element marked = *this;
    marked.marks |= more_marks;
    return marked;
  }

  int64_t bits;
  // The enclosure. Integers have one only while they are inexact.
  double lo;
  double hi;
  // For floats, seen as a sum of terms. `magnitude` is the sum of their
  // absolute values, and `terms` is their number; together they bound the error
  // of adding them in any order. While the element is exact, every term is a
  // multiple of 2^grain. For 0.5 + 0.25, `magnitude` is 0.75, `terms` is 2 and
  // `grain` is -2.
  double magnitude;
  int16_t grain;
  uint16_t terms;
  // For floats, seen as a product of factors: the product of any subset of them
  // has a magnitude in [2^-shrink, 2^growth]. This tells whether regrouping
  // them could overflow or underflow.
  uint32_t growth : 12;
  uint32_t shrink : 12;
  uint32_t marks : 8;
};

inline Element Element::Real(double value) {
  Element element{};
  element.set_real(value);
  element.lo = element.hi = value;
  element.terms = 1;
  element.grain = kCoarsestGrain;
  if (value == 0 || !std::isfinite(value)) return element;
  const auto pattern = static_cast<uint64_t>(element.bits);
  const int stored = static_cast<int>((pattern >> 52) & 0x7ff) - 1023;
  const int exponent = std::max(stored, -1022);
  const int trailing_zeros = std::countr_zero(pattern | (uint64_t{1} << 52));
  element.magnitude = std::abs(value);
  element.grain = static_cast<int16_t>(exponent - 52 + trailing_zeros);
  element.growth = std::max(exponent + (trailing_zeros == 52 ? 0 : 1), 0);
  // That of a subnormal must exceed that of any normal number.
  element.shrink = std::max(-stored, 0);
  return element;
}

inline Element Element::Of(DType type, double number) {
  if (IsFloat(type)) return Real(RoundTo(type, number));
  if (type == DType::kPred) return Integer(number != 0 ? 1 : 0);
  // Every integer type holds these.
  if (number >= 0 && number < 128) return Integer(static_cast<int>(number));
  if (std::isnan(number)) return Integer(0);
  const WideInt whole =
      std::abs(number) < 0x1p62
          ? WideInt{static_cast<int64_t>(number)}
          : static_cast<WideInt>(std::clamp(number, -0x1p64, 0x1p64));
  return Integer(std::clamp(whole, MinInteger(type), MaxInteger(type)));
}

// Whether `x` is just a number, as an input is: it is exact, has no marks, and
// records no earlier sum or product.
inline bool IsPlain(DType type, const Element& x) {
  if (x.marks != 0 || !IsFloat(type)) return x.marks == 0;
  const Element plain = Element::Real(x.real());
  return x.magnitude == plain.magnitude && x.grain == plain.grain &&
         x.terms == 1 && x.growth == plain.growth && x.shrink == plain.shrink;
}

// The marks that a result of both operands inherits.
inline uint8_t Inherit(const Element& a, const Element& b) {
  return (a.marks | b.marks) & kInherited;
}

// `value` modulo 2^width, in the range of an integer type.
constexpr WideInt WrapTo(DType type, WideInt value) {
  if (type == DType::kPred) return value != 0 ? 1 : 0;
  const int unused = 64 - BitWidth(type);
  const uint64_t top = static_cast<uint64_t>(value) << unused;
  return IsSigned(type) ? WideInt{static_cast<int64_t>(top) >> unused}
                        : WideInt{top >> unused};
}

}  // namespace misfold

#endif  // MISFOLD_VALUE_ELEMENT_H_
