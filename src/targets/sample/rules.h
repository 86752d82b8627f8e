// The safeguards on which the sample compiler's correctness rests. Each fault
// in faults.cc switches one off.

#ifndef MISFOLD_TARGETS_SAMPLE_RULES_H_
#define MISFOLD_TARGETS_SAMPLE_RULES_H_

namespace misfold::sample {

struct Rules {
  // Stage `import`.

  // Only a constant is known at compile time, however small a parameter is.
  bool knows_only_constants = true;
  // A scalar op has a tensor; with two constants, neither operand is one.
  bool folds_two_constants = true;
  // After the `reverse` flag has been used to order the operands, it must be
  // cleared.
  bool clears_used_flag = true;
  bool flags_scalar_on_left = true;
  // The constant's rank may be the higher one, and the result keeps it.
  bool keeps_rank = true;
  // x / c is x * (1 / c), but c / x is not.
  bool reciprocal_checks_direction = true;

  // Stage `lower`.

  bool carries_flag = true;
  // Operands that change sides take their scales along.
  bool swaps_scales = true;
  bool uses_scale_of_scalar = true;
  // A scalar that is too large for an immediate, or finer than its scale, needs
  // another scale.
  bool rescales_large_scalars = true;
  bool rescales_small_scalars = true;
  bool immediate_holds_steps = true;
  // What makes x - 0 leave x as it is.
  bool zero_is_exact = true;
  bool zero_checks_direction = true;
  bool zero_checks_activation = true;
  bool zero_checks_output = true;
  // Cropping and then padding is not the net padding: the window would read the
  // cropped element where the pad value belongs.
  bool window_refuses_crop = true;
  bool convolution_refuses_crop = true;
  // reduce-window pads with its init value, so the pad's value must be the
  // same.
  bool window_checks_pad_value = true;
  bool reports_change = true;

  // Stage `kernel`.

  bool kernel_obeys_flag = true;
};

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_RULES_H_
