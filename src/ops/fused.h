// Arithmetic as accelerator compilers write it, with an activation and
// quantization fused in. docs/formats.md defines both ops.
//
//   binary-op(a, b)   an operand with one element is spread over the other
//   scalar-op(x)      x op scalar, or with `reverse`, scalar op x

#ifndef MISFOLD_OPS_FUSED_H_
#define MISFOLD_OPS_FUSED_H_

#include "ops/quantization.h"

namespace misfold {

enum class Arithmetic { kAdd, kSubtract, kMultiply, kDivide };
enum class Activation { kNone, kRelu, kRelu6 };

// In scalar-op, "first" is the tensor and "second" the scalar, whatever the
// direction.
enum FusedField {
  kArithmetic,
  kActivation,
  kIsQuantized,
  kFirstScale,
  kFirstZeroPoint,
  kSecondScale,
  kSecondZeroPoint,
  kOutputScale,
  kOutputZeroPoint,
  // Only in scalar-op. An immediate is a scalar in quantized steps.
  kScalar,
  kReverse,
  kIsImmediate,
};

inline Arithmetic ArithmeticOf(const Node& node) {
  return static_cast<Arithmetic>(node.attribute(kArithmetic));
}
inline Activation ActivationOf(const Node& node) {
  return static_cast<Activation>(node.attribute(kActivation));
}
inline bool IsQuantized(const Node& node) {
  return node.attribute(kIsQuantized) != 0;
}
// `scale` is kFirstScale, kSecondScale or kOutputScale.
inline Quantization FusedQuantization(const Node& node, FusedField scale) {
  return {node.attributes[scale], node.attributes[scale + 1]};
}

// The core op of each Arithmetic.
inline constexpr std::array<absl::string_view, 4> kArithmeticNames = {
    "add", "subtract", "multiply", "divide"};

// The real number that a scalar-op applies.
double ScalarOf(const Node& node);

}  // namespace misfold

#endif  // MISFOLD_OPS_FUSED_H_
