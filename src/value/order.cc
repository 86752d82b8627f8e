#include "value/order.h"

#include <limits>

#include "value/enclosure.h"

namespace misfold {
namespace {

template <typename T>
bool Holds(Direction direction, T a, T b) {
  switch (direction) {
    case Direction::kEq:
      return a == b;
    case Direction::kNe:
      return a != b;
    case Direction::kLt:
      return a < b;
    case Direction::kLe:
      return a <= b;
    case Direction::kGt:
      return a > b;
    case Direction::kGe:
      return a >= b;
  }
  return false;
}

int64_t TotalOrderKey(const Element& x) {
  return x.bits < 0 ? x.bits ^ std::numeric_limits<int64_t>::max() : x.bits;
}

// Infinities are ordered like any number, so they leave no mark here.
uint8_t MarksOfOrdering(DType type, const Element& a, const Element& b) {
  uint8_t marks = Inherit(a, b);
  if (!IsFloat(type)) return marks;
  if (!std::isinf(a.real())) marks |= SpecialMark(type, a);
  if (!std::isinf(b.real())) marks |= SpecialMark(type, b);
  return marks;
}

bool MayBeFlushed(DType type, const Element& x) {
  return IsFloat(type) && x.exact() && IsSubnormal(type, x.real());
}

Element Extreme(DType type, bool larger, const Element& a, const Element& b) {
  if (MayBeFlushed(type, a) || MayBeFlushed(type, b))
    return Extreme(type, larger, MaybeFlushed(type, a), MaybeFlushed(type, b));
  const uint8_t marks = MarksOfOrdering(type, a, b);
  if (IsFloat(type) && std::isnan(a.real())) return a.With(marks);
  if (IsFloat(type) && std::isnan(b.real())) return b.With(marks);
  const bool a_is_larger = IsFloat(type) ? TotalOrderKey(a) > TotalOrderKey(b)
                                         : a.integer(type) > b.integer(type);
  const Element& winner = a_is_larger == larger ? a : b;
  const Element& loser = a_is_larger == larger ? b : a;
  if ((a.exact() && b.exact()) || (marks & kOpen) != 0 || Disjoint(type, a, b))
    return winner.With(marks);
  Element result = Either(type, winner, loser).With(marks);
  if ((result.marks & kInexact) == 0) return result;
  const Interval x = Range(type, a);
  const Interval y = Range(type, b);
  if (larger) {
    result.lo = std::max(x.lo, y.lo);
  } else {
    result.hi = std::min(x.hi, y.hi);
  }
  if (IsFloat(type)) return result;
  return InexactInteger(type, result.integer(type), {result.lo, result.hi},
                        result.inherited());
}

}  // namespace

Element Compare(DType type, Direction direction, bool total_order,
                const Element& a, const Element& b) {
  if (MayBeFlushed(type, a) || MayBeFlushed(type, b))
    return Compare(type, direction, total_order, MaybeFlushed(type, a),
                   MaybeFlushed(type, b));
  uint8_t marks = MarksOfOrdering(type, a, b) | HiddenInfinityMark(a) |
                  HiddenInfinityMark(b);
  bool value = false;
  if (!IsFloat(type)) {
    value = Holds(direction, a.integer(type), b.integer(type));
  } else if (total_order) {
    value = Holds(direction, TotalOrderKey(a), TotalOrderKey(b));
    if (a.real() == 0 && b.real() == 0) marks |= kSpecial;
    // Arithmetic gives a NaN either sign.
    for (const Element* x : {&a, &b}) {
      if (std::isnan(x->real()) && (x->marks & kSpecial) != 0)
        marks |= kUndecided;
    }
  } else {
    value = Holds(direction, a.real(), b.real());
  }
  const Element result = Element::Integer(value ? 1 : 0).With(marks);
  if ((a.exact() && b.exact()) || Disjoint(type, a, b)) return result;
  return InexactInteger(DType::kPred, result.bits, {0, 1}, marks);
}

Element Select(DType type, const Element& condition, const Element& on_true,
               const Element& on_false) {
  const Element& taken = condition.bits != 0 ? on_true : on_false;
  const Element& other = condition.bits != 0 ? on_false : on_true;
  if ((condition.marks & kInexact) == 0)
    return taken.With(condition.inherited());
  // It is not proved that an unspecified value is the one taken.
  const bool may_be_specified =
      ((taken.marks ^ other.marks) & kUnspecified) != 0;
  return Either(type, taken, other)
      .With(condition.inherited() | (may_be_specified ? kUndecided : 0));
}

Element Maximum(DType type, const Element& a, const Element& b) {
  return Extreme(type, /*larger=*/true, a, b);
}

Element Minimum(DType type, const Element& a, const Element& b) {
  return Extreme(type, /*larger=*/false, a, b);
}

}  // namespace misfold
