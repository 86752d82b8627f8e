// Stage `lower`, for arithmetic.

#include "ir/edit.h"
#include "targets/sample/operation.h"
#include "targets/sample/passes.h"

namespace misfold::sample {
namespace {

// What an immediate of the accelerator holds: any 16-bit integer.
constexpr double kLowestImmediate = -32768;
constexpr double kHighestImmediate = 65535;

bool Commutes(const Node& node) {
  return ArithmeticOf(node) == Arithmetic::kAdd ||
         ArithmeticOf(node) == Arithmetic::kMultiply;
}

// Only subtraction and division have a reversed instruction.
bool CarryDirection(const Rules& rules, Node& node) {
  const bool reverse = node.attribute(kReverse) != 0;
  const bool carried = !Commutes(node) && reverse && rules.carries_flag;
  node.attributes[kReverse] = {carried ? 1 : 0};
  return carried != reverse;
}

// The unit spreads its second source for free, so a single element goes there.
bool PutSingleElementSecond(const Rules& rules, const Graph& graph,
                            Node& node) {
  const auto is_single = [&](int operand) {
    return graph[node.operands[operand]].shape.element_count() == 1;
  };
  if (!Commutes(node) || !is_single(0) || is_single(1)) return false;
  std::swap(node.operands[0], node.operands[1]);
  if (rules.swaps_scales) {
    std::swap(node.attributes[kFirstScale], node.attributes[kSecondScale]);
    std::swap(node.attributes[kFirstZeroPoint],
              node.attributes[kSecondZeroPoint]);
  }
  return true;
}

bool LeavesXAsItIs(const Rules& rules, const Operation& operation) {
  // With a larger scale, dequantizing overflows and x saturates.
  constexpr double kLargestScale = 1e30;
  // x - (-0) turns -0 into +0, and 0 - x negates.
  const double scalar = operation.second.scalar;
  const bool is_zero = rules.zero_is_exact
                           ? scalar == 0 && !std::signbit(scalar)
                           : std::abs(scalar) < 1e-5;
  return operation.arithmetic == Arithmetic::kSubtract && is_zero &&
         (!rules.zero_checks_direction || !operation.reverse) &&
         (!rules.zero_checks_activation ||
          operation.activation == Activation::kNone) &&
         (!rules.zero_checks_output ||
          operation.first.quantization == operation.output) &&
         operation.output.scale() < kLargestScale;
}

// The scalar in steps of its scale, unless that would change its value.
std::optional<double> StepsOf(const Rules& rules, double scalar,
                              const Quantization& quantization) {
  const double scale = RoundTo(DType::kF32, quantization.scale());
  const double offset = std::nearbyint(scalar / scale);
  const double steps = offset + static_cast<double>(quantization.zero_point());
  if (!(steps >= kLowestImmediate && steps <= kHighestImmediate)) {
    return rules.rescales_large_scalars
               ? std::nullopt
               : std::optional(
                     std::clamp(steps, kLowestImmediate, kHighestImmediate));
  }
  const bool is_exact =
      EncodeReal(RoundTo(DType::kF32, scale * (offset + 0.0))) ==
      EncodeReal(scalar);
  return is_exact || (offset == 0 && !rules.rescales_small_scalars)
             ? std::optional(steps)
             : std::nullopt;
}

absl::Status QuantizeScalar(const Rules& rules, Node& node) {
  const double scalar = RoundTo(DType::kF32, ScalarOf(node));
  const FusedField scale =
      rules.uses_scale_of_scalar ? kSecondScale : kFirstScale;
  std::optional<double> steps =
      StepsOf(rules, scalar, FusedQuantization(node, scale));
  if (!steps) {
    MISFOLD_REQUIRE(std::isnormal(static_cast<float>(scalar)), "the scalar ",
                    scalar, " cannot be quantized");
    node.attributes[kSecondScale] = {EncodeReal(std::abs(scalar))};
    node.attributes[kSecondZeroPoint] = {0};
    steps = std::copysign(1.0, scalar);
  }
  if (!rules.immediate_holds_steps)
    steps = std::bit_cast<int32_t>(static_cast<float>(*steps));
  node.attributes[kScalar] = {EncodeReal(*steps)};
  node.attributes[kIsImmediate] = {1};
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> SelectInstructions(const Rules& rules, Graph& graph) {
  return RewriteEach(graph, [&](NodeId /*id*/, Node& node) {
    if (IsScalarOp(node)) return CarryDirection(rules, node);
    return node.op->name == "binary-op" &&
           PutSingleElementSecond(rules, graph, node);
  });
}

absl::StatusOr<bool> RemoveZeros(const Rules& rules, Graph& graph) {
  return RewriteEach(graph, [&](NodeId id, const Node& node) {
    // A result of another type saturates elsewhere than x does.
    if (!IsScalarOp(node) || node.shape != graph[node.operands[0]].shape)
      return false;
    const std::optional<Operation> operation = ReadOperation(node);
    if (!operation || !LeavesXAsItIs(rules, *operation)) return false;
    ReplaceUses(graph, id, node.operands[0]);
    return true;
  });
}

absl::StatusOr<bool> QuantizeScalars(const Rules& rules, Graph& graph) {
  bool changed = false;
  for (Node& node : graph.nodes) {
    if (!IsScalarOp(node) || !IsQuantized(node) ||
        node.attribute(kIsImmediate) != 0)
      continue;
    MISFOLD_RETURN_IF_ERROR(QuantizeScalar(rules, node));
    changed = true;
  }
  return changed;
}

}  // namespace misfold::sample
