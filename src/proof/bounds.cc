// Interval arithmetic on terms.

#include <cmath>

#include "absl/algorithm/container.h"
#include "proof/term.h"

namespace misfold::proof {
namespace {

using OperandTerms = absl::Span<const Term* const>;

Bounds Joined(const Bounds& a, const Bounds& b) {
  return {std::min(a.lo, b.lo), std::max(a.hi, b.hi),
          a.is_never_zero && b.is_never_zero};
}

// Makes up for the rounding of the bounds themselves.
Bounds Loosened(Bounds bounds) {
  constexpr Bound kError = 0x1p-46L;
  bounds.lo *= 1 - std::copysign(kError, bounds.lo);
  bounds.hi *= 1 + std::copysign(kError, bounds.hi);
  // Beyond the doubles, a bound may have overflowed or underflowed.
  const Bound largest = FormatOf(DType::kF64).max;
  return {std::min(bounds.lo, largest), std::max(bounds.hi, -largest),
          bounds.is_never_zero};
}

Bounds BoundsOfSum(const Term& term, OperandTerms in) {
  Bounds sum = {0, 0};
  bool has_both_signs = false;
  for (const Term* x : in) {
    sum = {sum.lo + x->bounds.lo, sum.hi + x->bounds.hi,
           sum.is_never_zero || x->bounds.is_never_zero};
    if (IsFloat(term.type())) sum = Loosened(sum);
    has_both_signs = has_both_signs || x->bounds.lo < 0;
  }
  sum.is_never_zero = sum.is_never_zero && !has_both_signs;
  return sum;
}

Bounds BoundsOfProduct(const Term& a, const Term& b) {
  Bounds product = {kUnbounded, -kUnbounded,
                    a.bounds.is_never_zero && b.bounds.is_never_zero};
  for (Bound x : {a.bounds.lo, a.bounds.hi}) {
    for (Bound y : {b.bounds.lo, b.bounds.hi}) {
      Bound corner = x == 0 || y == 0 ? 0 : x * y;
      // An underflow must not make a product look like zero.
      if (corner == 0 && x != 0 && y != 0) return {};
      product.lo = std::min(product.lo, corner);
      product.hi = std::max(product.hi, corner);
    }
  }
  if (a.identity == b.identity) product.lo = std::max<Bound>(product.lo, 0);
  return product;
}

Bounds BoundsOfInverse(const Bounds& x) {
  if (x.lo >= 0) return {1 / x.hi, x.lo == 0 ? kUnbounded : 1 / x.lo, true};
  if (x.hi <= 0) return {x.hi == 0 ? -kUnbounded : 1 / x.hi, 1 / x.lo, true};
  return {.is_never_zero = true};
}

Bounds BoundsOfExtreme(bool is_maximum, OperandTerms in) {
  Bounds all = in[0]->bounds;
  Bound inner = is_maximum ? all.lo : all.hi;
  for (const Term* x : in) {
    all = Joined(all, x->bounds);
    inner = is_maximum ? std::max(inner, x->bounds.lo)
                       : std::min(inner, x->bounds.hi);
  }
  (is_maximum ? all.lo : all.hi) = inner;
  return all;
}

Bounds BoundsOfIntegerFunction(const ScalarOp& f, OperandTerms in) {
  const Bounds& x = in[0]->bounds;
  const Bounds& y = in.back()->bounds;
  if (f.Is("convert")) return x;
  if (f.Is("popcnt") || f.Is("count-leading-zeros"))
    return {0, static_cast<Bound>(BitWidth(f.type))};
  if (f.Is("remainder")) {
    const Bound most = std::max<Bound>(std::max(-y.lo, y.hi) - 1, 0);
    return {x.lo < 0 ? -most : 0, x.hi > 0 ? most : 0};
  }
  if (f.Is("divide") && y.lo > 0)
    return {std::floor(x.lo / (x.lo < 0 ? y.lo : y.hi)),
            std::ceil(x.hi / (x.hi > 0 ? y.lo : y.hi))};
  if (f.Is("shift-right-logical") && x.lo >= 0) return {0, x.hi};
  Bounds masked = Bounds::OfType(f.type);
  for (const Term* mask : in) {
    if (f.Is("and") && mask->bounds.lo >= 0)
      masked = {0, std::min(masked.hi, mask->bounds.hi)};
  }
  return masked;
}

Bounds BoundsOfFunction(const Term& term, OperandTerms in) {
  const ScalarOp& f = term.scalar;
  const Bounds& x = in[0]->bounds;
  if (f.Is("bitcast-convert") || f.Is("compare")) return {};
  if (!IsFloat(f.type) && !IsFloat(f.from))
    return BoundsOfIntegerFunction(f, in);
  if (f.Is("sine") || f.Is("cosine")) return {-1, 1};
  if (f.Is("sqrt"))
    return Loosened({std::sqrt(std::max<Bound>(x.lo, 0)),
                     std::sqrt(std::max<Bound>(x.hi, 0)), x.is_never_zero});
  if (f.Is("log"))
    return x.lo > 0 ? Loosened({std::log(x.lo), std::log(x.hi)}) : Bounds();
  if (f.Is("erf")) return {x.lo < 0 ? -1.0L : 0, x.hi > 0 ? 1.0L : 0};
  if (f.Is("floor")) return {std::floor(x.lo), std::floor(x.hi)};
  if (f.Is("ceil")) return {std::ceil(x.lo), std::ceil(x.hi)};
  if (f.Is("round-nearest-afz")) return {std::round(x.lo), std::round(x.hi)};
  if (f.Is("round-nearest-even")) return {std::rint(x.lo), std::rint(x.hi)};
  if (!f.Is("convert")) return {};
  if (!IsFloat(f.type)) return {std::trunc(x.lo), std::trunc(x.hi)};
  // Rounding keeps the order, and this many whole numbers.
  const Bound exact = std::ldexp(1.0L, FormatOf(f.type).precision);
  return {x.lo < -exact ? -kUnbounded : std::min(std::floor(x.lo), exact),
          x.hi > exact ? kUnbounded : std::max(std::ceil(x.hi), -exact)};
}

Bounds BoundsBeforeWrapping(const Term& term, OperandTerms in) {
  const Bound largest = FormatOf(term.type()).max;
  switch (term.kind) {
    case TermKind::kVariable:
      return {-largest, largest};
    case TermKind::kSum:
      return BoundsOfSum(term, in);
    case TermKind::kProduct:
      return IsFloat(term.type()) ? Loosened(BoundsOfProduct(*in[0], *in[1]))
                                  : BoundsOfProduct(*in[0], *in[1]);
    case TermKind::kInverse:
      return Loosened(BoundsOfInverse(in[0]->bounds));
    case TermKind::kExp:
      return Loosened({std::exp(in[0]->bounds.lo),
                       std::exp(std::max(in[0]->bounds.hi, -700.0L)), true});
    case TermKind::kMaximum:
    case TermKind::kMinimum:
      return BoundsOfExtreme(term.kind == TermKind::kMaximum, in);
    case TermKind::kSelect:
      return Joined(in[1]->bounds, in[2]->bounds);
    case TermKind::kFunction:
      return BoundsOfFunction(term, in);
    default:
      return {};
  }
}

}  // namespace

Bounds BoundsOf(const Term& term, absl::Span<const Term* const> operands) {
  const Bounds all = Bounds::OfType(term.type());
  if (absl::c_any_of(operands, [](const Term* x) { return x->is_irregular; }))
    return all;
  const Bounds bounds = BoundsBeforeWrapping(term, operands);
  return bounds.IsWithin(all) ? bounds : all;
}

}  // namespace misfold::proof
