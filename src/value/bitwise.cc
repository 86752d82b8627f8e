#include "value/bitwise.h"

#include <Eigen/Core>
#include <functional>

#include "value/enclosure.h"

namespace misfold {
namespace {

Element FromBits(DType type, uint64_t pattern, const Element& a,
                 const Element& b) {
  return Element::Integer(WrapTo(type, pattern))
      .With(a.marks_as_choice() | b.marks_as_choice());
}

template <typename Function>
Element Logic(DType type, const Element& a, const Element& b, Function f) {
  const int64_t value = f(a.bits, b.bits);
  if (type != DType::kPred || (a.exact() && b.exact()))
    return FromBits(type, value, a, b);
  const Interval range =
      Corners(Range(type, a), Range(type, b), [&](double x, double y) {
        return static_cast<double>(f(int64_t{x != 0}, int64_t{y != 0}));
      });
  return InexactInteger(type, value, range, Inherit(a, b));
}

}  // namespace

Element And(DType type, const Element& a, const Element& b) {
  return Logic(type, a, b, std::bit_and<>());
}
Element Or(DType type, const Element& a, const Element& b) {
  return Logic(type, a, b, std::bit_or<>());
}
Element Xor(DType type, const Element& a, const Element& b) {
  return Logic(type, a, b, std::bit_xor<>());
}
Element Not(DType type, const Element& x) {
  return Xor(type, x, Element::Integer(WrapTo(type, -1)));
}

Element ShiftLeft(DType type, const Element& x, const Element& amount) {
  const uint64_t by = ToBitPattern(type, amount);
  return FromBits(type, by < 64 ? ToBitPattern(type, x) << by : 0, x, amount);
}

Element ShiftRightLogical(DType type, const Element& x, const Element& amount) {
  const uint64_t by = ToBitPattern(type, amount);
  return FromBits(type, by < 64 ? ToBitPattern(type, x) >> by : 0, x, amount);
}

Element ShiftRightArithmetic(DType type, const Element& x,
                             const Element& amount) {
  const int unused = 64 - BitWidth(type);
  const int64_t extended =
      static_cast<int64_t>(ToBitPattern(type, x) << unused) >> unused;
  return FromBits(
      type, extended >> std::min<uint64_t>(ToBitPattern(type, amount), 63), x,
      amount);
}

Element PopulationCount(DType type, const Element& x) {
  return FromBits(type, std::popcount(ToBitPattern(type, x)), x, x);
}

Element CountLeadingZeros(DType type, const Element& x) {
  return FromBits(
      type, std::countl_zero(ToBitPattern(type, x)) - (64 - BitWidth(type)), x,
      x);
}

uint64_t ToBitPattern(DType type, const Element& x) {
  switch (type) {
    case DType::kF16:
      return Eigen::numext::bit_cast<uint16_t>(
          Eigen::half(static_cast<float>(x.real())));
    case DType::kBF16:
      return Eigen::numext::bit_cast<uint16_t>(
          Eigen::bfloat16(static_cast<float>(x.real())));
    case DType::kF32:
      return std::bit_cast<uint32_t>(static_cast<float>(x.real()));
    default:
      return static_cast<uint64_t>(x.bits) &
             (~uint64_t{0} >> (64 - BitWidth(type)));
  }
}

Element FromBitPattern(DType type, uint64_t pattern) {
  const auto half_word = static_cast<uint16_t>(pattern);
  switch (type) {
    case DType::kF16:
      return Element::Real(
          static_cast<float>(Eigen::numext::bit_cast<Eigen::half>(half_word)));
    case DType::kBF16:
      return Element::Real(static_cast<float>(
          Eigen::numext::bit_cast<Eigen::bfloat16>(half_word)));
    case DType::kF32:
      return Element::Real(
          std::bit_cast<float>(static_cast<uint32_t>(pattern)));
    case DType::kF64:
      return Element::Real(std::bit_cast<double>(pattern));
    default:
      return Element::Integer(WrapTo(type, pattern));
  }
}

}  // namespace misfold
