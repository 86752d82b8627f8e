#include "targets/sample/faults.h"

#include <array>

namespace misfold::sample {
namespace {

constexpr std::array<Fault, 21> kFaults = {{
    {"direction-import", "import", "c-x gets no reverse flag",
     &Rules::flags_scalar_on_left},
    {"double-reversal", "import",
     "an existing flag swaps the operands and also stays set",
     &Rules::clears_used_flag},
    {"input-as-constant", "import",
     "a runtime input with one element is taken for a constant",
     &Rules::knows_only_constants},
    {"two-constants", "import", "two constants are taken for a scalar op",
     &Rules::folds_two_constants},
    {"rank-lost", "import",
     "the result takes the tensor's rank, though the constant's is higher",
     &Rules::keeps_rank},
    {"reciprocal-reversed", "import", "c/x goes through the reciprocal too",
     &Rules::reciprocal_checks_direction},
    {"direction-lower", "lower", "the reverse flag is not copied",
     &Rules::carries_flag},
    {"swap-without-scales", "lower",
     "operands change sides and their scales stay", &Rules::swaps_scales},
    {"scalar-wrong-scale", "lower",
     "the scalar is quantized with the tensor's parameters",
     &Rules::uses_scale_of_scalar},
    {"scalar-float-bits", "lower", "the immediate holds the bits of a float",
     &Rules::immediate_holds_steps},
    {"reciprocal-overflow", "lower",
     "a reciprocal, or any scalar, too large for an immediate saturates",
     &Rules::rescales_large_scalars},
    {"reciprocal-zero", "lower",
     "a reciprocal, or any scalar, finer than its scale quantizes to zero",
     &Rules::rescales_small_scalars},
    {"zero-minus-x", "lower", "0-x is removed", &Rules::zero_checks_direction},
    {"zero-despite-activation", "lower",
     "x-0 is removed, and its activation with it",
     &Rules::zero_checks_activation},
    {"zero-despite-scale", "lower",
     "x-0 is removed, though the output is quantized differently",
     &Rules::zero_checks_output},
    {"near-zero", "lower", "x-c is removed when |c| < 1e-5",
     &Rules::zero_is_exact},
    {"crop-window", "lower", "a crop is folded into a reduce-window's padding",
     &Rules::window_refuses_crop},
    {"crop-conv", "lower", "a crop is folded into a convolution's padding",
     &Rules::convolution_refuses_crop},
    {"pad-value", "lower",
     "a pad is folded into a reduce-window whatever it pads with",
     &Rules::window_checks_pad_value},
    {"claims-unchanged", "lower",
     "no-ops are removed, and no change is reported", &Rules::reports_change},
    {"direction-kernel", "kernel", "the scalar is always the second source",
     &Rules::kernel_obeys_flag},
}};

}  // namespace

absl::Span<const Fault> Faults() { return kFaults; }

}  // namespace misfold::sample
