// Element types.

#ifndef MISFOLD_VALUE_DTYPE_H_
#define MISFOLD_VALUE_DTYPE_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "absl/strings/string_view.h"

namespace misfold {

enum class DType : uint8_t {
  kPred,
  kS8,
  kS16,
  kS32,
  kS64,
  kU8,
  kU16,
  kU32,
  kU64,
  kF16,
  kBF16,
  kF32,
  kF64,
  kTuple
};

// Every element type, simplest first: the order in which shrinking tries them.
inline constexpr std::array kElementTypes = {
    DType::kS32, DType::kF32,  DType::kU32, DType::kS8,  DType::kU8,
    DType::kS16, DType::kU16,  DType::kS64, DType::kU64, DType::kF64,
    DType::kF16, DType::kBF16, DType::kPred};

using TypeSet = uint32_t;
constexpr TypeSet Only(DType type) { return 1U << static_cast<int>(type); }
constexpr bool Contains(TypeSet set, DType type) {
  return (set & Only(type)) != 0;
}

inline constexpr TypeSet kSignedTypes = Only(DType::kS8) | Only(DType::kS16) |
                                        Only(DType::kS32) | Only(DType::kS64);
inline constexpr TypeSet kUnsignedTypes = Only(DType::kU8) | Only(DType::kU16) |
                                          Only(DType::kU32) | Only(DType::kU64);
inline constexpr TypeSet kFloatTypes = Only(DType::kF16) | Only(DType::kBF16) |
                                       Only(DType::kF32) | Only(DType::kF64);
inline constexpr TypeSet kIntegerTypes = kSignedTypes | kUnsignedTypes;
inline constexpr TypeSet kNumberTypes = kIntegerTypes | kFloatTypes;
inline constexpr TypeSet kLogicTypes = kIntegerTypes | Only(DType::kPred);
inline constexpr TypeSet kArrayTypes = kNumberTypes | Only(DType::kPred);
inline constexpr TypeSet kArrayOrTupleTypes = kArrayTypes | Only(DType::kTuple);

constexpr bool IsFloat(DType type) { return Contains(kFloatTypes, type); }
constexpr bool IsSigned(DType type) { return Contains(kSignedTypes, type); }
constexpr bool IsInteger(DType type) { return Contains(kIntegerTypes, type); }

constexpr int ByteWidth(DType type) {
  constexpr std::array kWidths = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 0};
  return kWidths[static_cast<int>(type)];
}
constexpr int BitWidth(DType type) { return 8 * ByteWidth(type); }

// Holds every value of every integer type, and their sums.
using WideInt = __int128_t;

constexpr WideInt MinInteger(DType type) {
  return IsSigned(type) ? -(WideInt{1} << (BitWidth(type) - 1)) : 0;
}
constexpr WideInt MaxInteger(DType type) {
  if (type == DType::kPred) return 1;
  return (WideInt{1} << (BitWidth(type) - (IsSigned(type) ? 1 : 0))) - 1;
}

struct FloatFormat {
  int precision;  // Significand bits, the hidden one included.
  int max_exponent;
  double epsilon;  // Twice the largest relative error of one rounding.
  double max;
  double min_normal;
  double min_subnormal;
};

inline constexpr std::array<FloatFormat, 4> kFloatFormats = {{
    {11, 15, 0x1p-10, 0x1.ffcp15, 0x1p-14, 0x1p-24},
    {8, 127, 0x1p-7, 0x1.fep127, 0x1p-126, 0x1p-133},
    {24, 127, 0x1p-23, 0x1.fffffep127, 0x1p-126, 0x1p-149},
    {53, 1023, 0x1p-52, 0x1.fffffffffffffp1023, 0x1p-1022, 0x1p-1074},
}};

// Any other type has that of f64. A lowering goes on after a step has failed,
// and may then ask for the format of a value that has no type.
constexpr const FloatFormat& FormatOf(DType type) {
  const auto index =
      static_cast<size_t>(type) - static_cast<size_t>(DType::kF16);
  return kFloatFormats[std::min(index, kFloatFormats.size() - 1)];
}

// Rounds to `precision` bits, ties to even, and to a multiple of 2^min_grain.
double RoundToPrecision(double x, int precision, int min_grain);
// RoundTo for the 16-bit types.
double RoundToHalf(DType type, double x);
// The nearest value of a float type, ties to even.
inline double RoundTo(DType type, double x) {
  if (type == DType::kF32) return static_cast<float>(x);
  return type == DType::kF64 ? x : RoundToHalf(type, x);
}

absl::string_view TypeName(DType type);
std::optional<DType> TypeNamed(absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_VALUE_DTYPE_H_
