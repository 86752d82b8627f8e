// The decisions on which the sample compiler's correctness rests. The defaults
// are right; each fault in faults.cc replaces one with a wrong version.

#ifndef MISFOLD_TARGETS_SAMPLE_RULES_H_
#define MISFOLD_TARGETS_SAMPLE_RULES_H_

#include <optional>

#include "ir/graph.h"
#include "ops/fused.h"

namespace misfold::sample {

// The stored value of an operand that has one element, or is one spread out.
std::optional<double> OneElementConstant(const Graph& graph, NodeId operand);
bool HasNegativeEdge(const Node& pad);
// Whether two scalars are the same for certain.
bool AreSameScalar(const Graph& graph, NodeId a, NodeId b);

// What an immediate of the accelerator holds: any 16-bit integer.
inline constexpr double kLowestImmediate = -32768;
inline constexpr double kHighestImmediate = 65535;

struct ImportRules {
  // Only a constant is known at compile time, however small a parameter is.
  std::optional<double> (*known_value)(const Graph&,
                                       NodeId) = OneElementConstant;
  // A scalar op has a tensor; with two constants, neither operand is one.
  bool folds_two_constants = true;
  // After the `reverse` flag has been used to order the operands, it must be
  // cleared.
  bool (*flag_after_resolving)(bool reverse) = [](bool /*reverse*/) {
    return false;
  };
  bool (*is_reversed)(bool scalar_is_left) = [](bool scalar_is_left) {
    return scalar_is_left;
  };
  // The constant's rank may be the higher one, and the result keeps it.
  Ints (*result_dims)(const Ints& result, const Ints& tensor) =
      [](const Ints& result, const Ints& /*tensor*/) { return result; };
  // x / c is x * (1 / c), but c / x is not.
  bool (*has_reciprocal)(bool reverse) = [](bool reverse) { return !reverse; };
};

struct LowerRules {
  bool (*carried_flag)(bool reverse) = [](bool reverse) { return reverse; };
  // Operands that change sides take their scales along.
  bool swaps_scales = true;

  FusedField scale_of_scalar = kSecondScale;
  // A scalar that is too large for an immediate, or finer than its scale, needs
  // another scale.
  bool rescales_large_scalars = true;
  bool rescales_small_scalars = true;
  double (*encode_immediate)(double steps) = [](double steps) { return steps; };

  // x - (-0) turns -0 into +0.
  bool (*is_zero)(double scalar) = [](double scalar) {
    return scalar == 0 && !std::signbit(scalar);
  };
  // 0 - x negates.
  bool (*direction_keeps_x)(bool reverse) = [](bool reverse) {
    return !reverse;
  };
  bool (*activation_keeps_x)(Activation) = [](Activation activation) {
    return activation == Activation::kNone;
  };
  bool (*output_keeps_x)(const Quantization& input,
                         const Quantization& output) =
      [](const Quantization& input, const Quantization& output) {
        return input == output;
      };

  // Cropping and then padding is not the net padding: the window would read the
  // cropped element where the pad value belongs.
  bool (*edges_fold_into_window)(const Node& pad) = [](const Node& pad) {
    return !HasNegativeEdge(pad);
  };
  bool (*edges_fold_into_convolution)(const Node& pad) = [](const Node& pad) {
    return !HasNegativeEdge(pad);
  };
  // reduce-window pads with its init value, so the pad's value must be the
  // same.
  bool (*pads_like_window)(const Graph&, NodeId value,
                           NodeId init) = AreSameScalar;

  bool (*reports_change)(bool removed_any) = [](bool removed_any) {
    return removed_any;
  };
};

// Where the arithmetic unit takes each of its two sources from.
enum class SourceModes { kVectorScalar, kScalarVector };

struct KernelRules {
  SourceModes (*modes)(bool reverse) = [](bool reverse) {
    return reverse ? SourceModes::kScalarVector : SourceModes::kVectorScalar;
  };
};

struct Rules {
  ImportRules import;
  LowerRules lower;
  KernelRules kernel;
};

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_RULES_H_
