#include "proof/term.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "value/bitwise.h"
#include "value/order.h"
#include "value/rounding.h"

namespace misfold::proof {
namespace {

Element ElementOf(DType type, Bits bits) {
  return IsFloat(type) ? Element::Real(DecodeReal(bits))
                       : Element::Integer(bits);
}

Bits ComputeFunction(const ScalarOp& scalar, absl::Span<const Bits> in) {
  const Op& op = *scalar.op;
  const DType wide = IsFloat(scalar.from) ? DType::kF64 : scalar.from;
  Element x = ElementOf(wide, in[0]);
  if (op.unary != nullptr) return op.unary(wide, x).bits;
  if (op.binary != nullptr) {
    for (Bits other : in.subspan(1))
      x = op.binary(wide, x, ElementOf(wide, other));
    return x.bits;
  }
  if (scalar.Is("compare"))
    return Compare(wide, static_cast<Direction>(scalar.fields[0]),
                   scalar.fields[1] != 0, x, ElementOf(wide, in[1]))
        .bits;
  if (scalar.Is("convert")) return Convert(wide, scalar.type, x).bits;
  if (scalar.Is("bitcast-convert"))
    return FromBitPattern(scalar.type, ToBitPattern(scalar.from, x)).bits;
  return ReducePrecision(scalar.type, scalar.fields[0], scalar.fields[1], x)
      .bits;
}

Bits ComputeArithmetic(const Term& term, absl::Span<const Bits> in) {
  const bool adds = term.kind == TermKind::kSum;
  if (IsFloat(term.type())) {
    double result = adds ? 0 : 1;
    for (Bits x : in)
      result = adds ? result + DecodeReal(x) : result * DecodeReal(x);
    return EncodeReal(result);
  }
  uint64_t result = adds ? 0 : 1;
  for (Bits x : in) result = adds ? result + x : result * x;
  return static_cast<Bits>(WrapTo(term.type(), result));
}

Bits ComputeExtreme(const Term& term, absl::Span<const Bits> in) {
  Bits best = in[0];
  for (Bits x : in.subspan(1)) {
    const Bound number = NumberOf(term.type(), x);
    const Bound so_far = NumberOf(term.type(), best);
    if (std::isnan(number) ||
        (term.kind == TermKind::kMaximum ? number > so_far : number < so_far))
      best = x;
  }
  return best;
}

}  // namespace

Bits BitsOf(DType type, Bound number) {
  if (IsFloat(type)) return EncodeReal(static_cast<double>(number));
  if (std::isnan(number)) return 0;
  const Bounds all = Bounds::OfType(type);
  return static_cast<Bits>(
      static_cast<WideInt>(std::clamp(std::round(number), all.lo, all.hi)));
}

Bits Compute(const Term& term, absl::Span<const Bits> in) {
  const auto operand = [&](int k) { return NumberOf(term.scalar.from, in[k]); };
  switch (term.kind) {
    case TermKind::kVariable:
    case TermKind::kLiteral:
      break;
    case TermKind::kSum:
    case TermKind::kProduct:
      return ComputeArithmetic(term, in);
    case TermKind::kInverse:
      return EncodeReal(1 / DecodeReal(in[0]));
    case TermKind::kExp:
      return EncodeReal(std::exp(DecodeReal(in[0])));
    case TermKind::kMaximum:
    case TermKind::kMinimum:
      return ComputeExtreme(term, in);
    case TermKind::kLess:
      return operand(0) < operand(1) ? 1 : 0;
    case TermKind::kEqual:
      return operand(0) == operand(1) ? 1 : 0;
    case TermKind::kNot:
      return 1 - in[0];
    case TermKind::kSelect:
      return in[0] != 0 ? in[1] : in[2];
    case TermKind::kFunction:
      return ComputeFunction(term.scalar, in);
    case TermKind::kOpaque:
      return in[0];
  }
  return term.detail;
}

double RoundingOf(DType type, double value) {
  const FloatFormat& format = FormatOf(type);
  return RoundToPrecision(value, format.precision / 2, -1074) == value
             ? 0
             : format.epsilon * std::abs(value);
}

bool Jumps(const Term& term) {
  constexpr std::array<absl::string_view, 15> kSmoothOps = {
      "log-plus-one", "exponential-minus-one",
      "add",          "subtract",
      "multiply",     "divide",
      "power",        "sqrt",
      "cbrt",         "log",
      "erf",          "sine",
      "tan",          "cosine",
      "atan2"};
  if (term.kind == TermKind::kFunction)
    return !IsFloat(term.type()) ||
           !absl::c_linear_search(kSmoothOps, term.scalar.op->name);
  return term.kind == TermKind::kLess || term.kind == TermKind::kEqual ||
         term.kind == TermKind::kOpaque;
}

}  // namespace misfold::proof
