#include "targets/sample/faults.h"

namespace misfold::sample {
namespace {

bool Never(bool /*flag*/) { return false; }
bool Always(bool /*flag*/) { return true; }
bool AnyEdges(const Node& /*pad*/) { return true; }

// The buffer of a runtime input holds zeros at compile time.
std::optional<double> AnyOneElement(const Graph& graph, NodeId operand) {
  if (graph[operand].op->role == Role::kParameter &&
      graph[operand].shape.element_count() == 1)
    return 0;
  return OneElementConstant(graph, operand);
}

double FloatBits(double steps) {
  return std::bit_cast<int32_t>(static_cast<float>(steps));
}

constexpr std::array<Fault, 21> kFaults = {{
    {"direction-import", "import", "c-x gets no reverse flag",
     [](Rules& rules) { rules.import.is_reversed = Never; }},
    {"double-reversal", "import",
     "an existing flag swaps the operands and also stays set",
     [](Rules& rules) {
       rules.import.flag_after_resolving = [](bool reverse) { return reverse; };
     }},
    {"input-as-constant", "import",
     "a runtime input with one element is taken for a constant",
     [](Rules& rules) { rules.import.known_value = AnyOneElement; }},
    {"two-constants", "import", "two constants are taken for a scalar op",
     [](Rules& rules) { rules.import.folds_two_constants = false; }},
    {"rank-lost", "import",
     "the result takes the tensor's rank, though the constant's is higher",
     [](Rules& rules) {
       rules.import.result_dims = [](const Ints& result, const Ints& tensor) {
         return Product(result) == Product(tensor) ? tensor : result;
       };
     }},
    {"reciprocal-reversed", "import", "c/x goes through the reciprocal too",
     [](Rules& rules) { rules.import.has_reciprocal = Always; }},
    {"direction-lower", "lower", "the reverse flag is not copied",
     [](Rules& rules) { rules.lower.carried_flag = Never; }},
    {"swap-without-scales", "lower",
     "operands change sides and their scales stay",
     [](Rules& rules) { rules.lower.swaps_scales = false; }},
    {"scalar-wrong-scale", "lower",
     "the scalar is quantized with the tensor's parameters",
     [](Rules& rules) { rules.lower.scale_of_scalar = kFirstScale; }},
    {"scalar-float-bits", "lower", "the immediate holds the bits of a float",
     [](Rules& rules) { rules.lower.encode_immediate = FloatBits; }},
    {"reciprocal-overflow", "lower",
     "a reciprocal, or any scalar, too large for an immediate saturates",
     [](Rules& rules) { rules.lower.rescales_large_scalars = false; }},
    {"reciprocal-zero", "lower",
     "a reciprocal, or any scalar, finer than its scale quantizes to zero",
     [](Rules& rules) { rules.lower.rescales_small_scalars = false; }},
    {"zero-minus-x", "lower", "0-x is removed",
     [](Rules& rules) { rules.lower.direction_keeps_x = Always; }},
    {"zero-despite-activation", "lower",
     "x-0 is removed, and its activation with it",
     [](Rules& rules) {
       rules.lower.activation_keeps_x = [](Activation /*activation*/) {
         return true;
       };
     }},
    {"zero-despite-scale", "lower",
     "x-0 is removed, though the output is quantized differently",
     [](Rules& rules) {
       rules.lower.output_keeps_x = [](const Quantization& /*input*/,
                                       const Quantization& /*output*/) {
         return true;
       };
     }},
    {"near-zero", "lower", "x-c is removed when |c| < 1e-5",
     [](Rules& rules) {
       rules.lower.is_zero = [](double scalar) {
         return std::abs(scalar) < 1e-5;
       };
     }},
    {"crop-window", "lower", "a crop is folded into a reduce-window's padding",
     [](Rules& rules) { rules.lower.edges_fold_into_window = AnyEdges; }},
    {"crop-conv", "lower", "a crop is folded into a convolution's padding",
     [](Rules& rules) { rules.lower.edges_fold_into_convolution = AnyEdges; }},
    {"pad-value", "lower",
     "a pad is folded into a reduce-window whatever it pads with",
     [](Rules& rules) {
       rules.lower.pads_like_window = [](const Graph& /*graph*/,
                                         NodeId /*value*/,
                                         NodeId /*init*/) { return true; };
     }},
    {"claims-unchanged", "lower",
     "no-ops are removed, and no change is reported",
     [](Rules& rules) { rules.lower.reports_change = Never; }},
    {"direction-kernel", "kernel", "the scalar is always the second source",
     [](Rules& rules) {
       rules.kernel.modes = [](bool /*reverse*/) {
         return SourceModes::kVectorScalar;
       };
     }},
}};

}  // namespace

absl::Span<const Fault> Faults() { return kFaults; }

}  // namespace misfold::sample
