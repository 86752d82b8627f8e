#include "interp/approximations.h"

#include "value/enclosure.h"

namespace misfold {
namespace {

// Kernels get these from a polynomial with a small relative error.
constexpr auto kRelativelyClose =
    std::to_array<absl::string_view>({"exponential", "power", "cbrt"});
// These lose their relative accuracy near zero, as exp(x) - 1 does.
constexpr auto kAbsolutelyClose = std::to_array<absl::string_view>(
    {"exponential-minus-one", "log", "log-plus-one", "logistic", "tanh", "erf",
     "sine", "cosine", "tan", "atan2"});

constexpr auto kNeverRounding = std::to_array<absl::string_view>(
    {"negate", "abs", "sign", "maximum", "minimum", "remainder", "floor",
     "ceil", "round-nearest-afz", "round-nearest-even", "is-finite"});

double FewRoundings(DType type) {
  if (!IsFloat(type)) return 0;
  return (ByteWidth(type) == 2 ? 2 : 8) * FormatOf(type).epsilon;
}

Tensor RoundedAgain(const Tensor& operand, DType stored) {
  const DType type = operand.type();
  const double share = std::max(FewRoundings(type), FewRoundings(stored));
  Tensor moved = operand.Clone();
  for (Element& x : moved.mutable_elements()) {
    const double error = share * x.magnitude;
    if (x.open() || error == 0 || !std::isfinite(x.real())) continue;
    x.lo = std::max(x.lo - error, -FormatOf(type).max);
    x.hi = std::min(x.hi + error, FormatOf(type).max);
    x.marks |= kInexact;
  }
  return moved;
}

constexpr auto kDividing =
    std::to_array<absl::string_view>({"divide", "sqrt", "rsqrt"});

constexpr int kTf32Precision = 11;

double CutToTf32(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int grain = std::max(std::ilogb(x), -126) + 1 - kTf32Precision;
  return std::ldexp(std::trunc(std::ldexp(x, -grain)), grain);
}

// Hardware cuts the bits off, and libraries may round first.
Tensor InTf32(const Tensor& operand, Numerics numerics) {
  Tensor moved(operand.shape());
  for (int64_t i = 0; i < operand.size(); ++i) {
    Element x = operand.At(i);
    if (numerics != Numerics::kEnclosures) {
      x = Element::Real(CutToTf32(x.real())).With(x.marks);
    } else if (!x.open() && std::isfinite(x.real()) &&
               !(x.exact() && CutToTf32(x.real()) == x.real())) {
      const Interval range = {x.lo, x.hi};
      const double error =
          std::ldexp(std::max(range.farthest(), 0x1p-126), 1 - kTf32Precision);
      x = InexactReal(DType::kF32, x.real(), range.Widened(error),
                      x.inherited());
    }
    moved.Set(i, x);
  }
  return moved;
}

}  // namespace

bool TakesTf32(const Op& op, const Allowances& allowances) {
  return op.name == "convolution"
             ? UsesTf32(allowances)
             : op.name == "dot" && absl::c_linear_search(allowances, kTf32);
}

Tensors OperandsInTf32(Operands operands, Numerics numerics) {
  Tensors moved;
  for (const Tensor* operand : operands)
    moved.push_back(operand->type() == DType::kF32 ? InTf32(*operand, numerics)
                                                   : *operand);
  return moved;
}

Tensors OperandsRoundedAgain(const Op& op, Operands operands, DType stored) {
  const bool rounds = (op.unary != nullptr || op.binary != nullptr) &&
                      !absl::c_linear_search(kNeverRounding, op.name);
  Tensors moved;
  for (const Tensor* operand : operands) {
    // A negative base needs an exponent that is a whole number.
    const bool is_exponent = op.name == "power" && !moved.empty();
    moved.push_back(rounds && !is_exponent && IsFloat(operand->type())
                        ? RoundedAgain(*operand, stored)
                        : *operand);
  }
  return moved;
}

void AllowForApproximation(const Op& op, const Allowances& allowances,
                           Tensor& value) {
  if (allowances.empty()) return;
  const bool divides = absl::c_linear_search(kDividing, op.name);
  if (!absl::c_linear_search(
          allowances, divides ? kApproximateDivision : kApproximateFunctions))
    return;
  const bool is_absolute = absl::c_linear_search(kAbsolutelyClose, op.name);
  if (!divides && !is_absolute &&
      !absl::c_linear_search(kRelativelyClose, op.name))
    return;
  const DType type = value.type();
  if (!IsFloat(type) || (divides && type == DType::kF64)) return;
  // Kernels for the 16-bit types work in f32.
  const FloatFormat& format =
      FormatOf(type == DType::kF64 ? type : DType::kF32);
  // A kernel may clamp its operand just short of underflow, as at exp(-86).
  const double absolute =
      is_absolute ? 4 * format.epsilon : 4 * format.min_normal;
  Tensor widened(value.shape());
  for (int64_t i = 0; i < value.size(); ++i) {
    const Element x = value.At(i);
    const Interval range = {x.lo, x.hi};
    const double error =
        divides
            ? 2 * format.epsilon * range.farthest() + 2 * format.min_subnormal
            : 16 * format.epsilon * range.farthest() + absolute;
    widened.Set(i, x.open() || !std::isfinite(error)
                       ? x
                       : InexactReal(type, x.real(), range.Widened(error),
                                     x.inherited()));
  }
  value = std::move(widened);
}

}  // namespace misfold
