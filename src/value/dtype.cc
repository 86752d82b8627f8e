#include "value/dtype.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace misfold {

double RoundToPrecision(double x, int precision, int min_grain) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int grain = std::max(std::ilogb(x) - precision + 1, min_grain);
  return std::ldexp(std::nearbyint(std::ldexp(x, -grain)), grain);
}

double RoundToHalf(DType type, double x) {
  const FloatFormat& format = FormatOf(type);
  if (std::abs(x) >= format.min_normal && std::abs(x) <= format.max) {
    // Adding a number this much larger drops the other digits.
    const double shift = std::bit_cast<double>(std::bit_cast<uint64_t>(x) &
                                               0xfff0'0000'0000'0000) *
                         (0x1p52 * format.epsilon);
    return std::copysign((x + shift) - shift, x);
  }
  const double rounded = RoundToPrecision(
      x, format.precision, 2 - format.max_exponent - format.precision);
  return std::abs(rounded) > format.max ? std::copysign(HUGE_VAL, x) : rounded;
}

absl::string_view TypeName(DType type) {
  static constexpr std::array<absl::string_view, 14> kNames = {
      "pred", "s8",  "s16", "s32",  "s64", "u8",  "u16",
      "u32",  "u64", "f16", "bf16", "f32", "f64", "tuple"};
  return kNames[static_cast<int>(type)];
}

std::optional<DType> TypeNamed(absl::string_view name) {
  for (DType type : kElementTypes) {
    if (TypeName(type) == name) return type;
  }
  return std::nullopt;
}

}  // namespace misfold
