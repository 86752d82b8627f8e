// Quantized values, by real = scale * (q - zero_point). Real numbers are f32.
// Quantizing rounds to nearest, ties to even, and saturates to the type.

#ifndef MISFOLD_OPS_QUANTIZATION_H_
#define MISFOLD_OPS_QUANTIZATION_H_

#include "ops/common.h"

namespace misfold {

inline constexpr TypeSet kQuantizedTypes =
    Only(DType::kS8) | Only(DType::kU8) | Only(DType::kS16) | Only(DType::kU16);

// One entry for a whole tensor, or one for each index along `axis`.
struct Quantization {
  Ints scales;  // Encoded reals.
  Ints zero_points;
  Ints axis;

  double scale() const { return DecodeReal(scales[0]); }
  int64_t zero_point() const { return zero_points[0]; }
  bool operator==(const Quantization&) const = default;
};

absl::Status CheckQuantization(const Quantization& quantization,
                               const Shape& quantized);

NodeId AddDequantize(Builder& builder, NodeId q,
                     const Quantization& quantization);
NodeId AddQuantize(Builder& builder, NodeId real,
                   const Quantization& quantization, DType type);

// Parameters for a whole tensor of `type`.
Quantization GenerateQuantization(Draft& draft, DType type);

}  // namespace misfold

#endif  // MISFOLD_OPS_QUANTIZATION_H_
