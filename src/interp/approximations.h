// The allowance for kernels that approximate exp, tanh and the like.

#ifndef MISFOLD_INTERP_APPROXIMATIONS_H_
#define MISFOLD_INTERP_APPROXIMATIONS_H_

#include "ir/builder.h"

namespace misfold {

inline constexpr absl::string_view kApproximateFunctions =
    "approximate-functions";

// Widens the enclosures of `value`, the result of a core op, if the op is such
// a function and `allowances` have this one.
void AllowForApproximation(const Op& op, const Allowances& allowances,
                           Tensor& value);

}  // namespace misfold

#endif  // MISFOLD_INTERP_APPROXIMATIONS_H_
