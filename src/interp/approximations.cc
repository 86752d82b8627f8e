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

}  // namespace

void AllowForApproximation(const Op& op, const Allowances& allowances,
                           Tensor& value) {
  if (!absl::c_linear_search(allowances, kApproximateFunctions)) return;
  const bool is_absolute = absl::c_linear_search(kAbsolutelyClose, op.name);
  if (!is_absolute && !absl::c_linear_search(kRelativelyClose, op.name)) return;
  const DType type = value.type();
  if (!IsFloat(type)) return;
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
    const double error = 16 * format.epsilon * range.farthest() + absolute;
    widened.Set(i, x.open() || !std::isfinite(error)
                       ? x
                       : InexactReal(type, x.real(), range.Widened(error),
                                     x.inherited()));
  }
  value = std::move(widened);
}

}  // namespace misfold
