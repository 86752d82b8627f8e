// Enclosures that are wider than the specification's: for kernels that
// approximate exp, tanh and the like, and for rewrites that round again.

#ifndef MISFOLD_INTERP_APPROXIMATIONS_H_
#define MISFOLD_INTERP_APPROXIMATIONS_H_

#include "ir/builder.h"

namespace misfold {

inline constexpr absl::string_view kApproximateFunctions =
    "approximate-functions";

// A GPU's division and square root are a few units in the last place off.
inline constexpr absl::string_view kApproximateDivision =
    "approximate-division";
// A GPU may cut the f32 operands of a product down to 11 significant bits.
inline constexpr absl::string_view kTf32 = "tf32";
inline constexpr absl::string_view kTf32Convolutions = "tf32-convolutions";
inline bool UsesTf32(const Allowances& allowances) {
  return absl::c_linear_search(allowances, kTf32) ||
         absl::c_linear_search(allowances, kTf32Convolutions);
}
// Whether these allowances let this core op do so.
bool TakesTf32(const Op& op, const Allowances& allowances);
Tensors OperandsInTf32(Operands operands, Numerics numerics);

// For a target that rewrites a graph and does not show the result. Its outputs
// get what OperandsRoundedAgain gives a rewritten graph.
inline constexpr absl::string_view kUnseenRewrites = "unseen-rewrites";
inline bool RoundsAgain(const Allowances& allowances) {
  return absl::c_linear_search(allowances, kUnseenRewrites);
}

// Widens the enclosures of `value`, the result of a core op, if one of
// `allowances` says that the op is approximate.
void AllowForApproximation(const Op& op, const Allowances& allowances,
                           Tensor& value);

// The operands of a core op. If that is elementwise and rounds, each float may
// be off by a few roundings. The enclosures that result hold what another
// formula can give, if it is as stable as this one.
// The op may be a step of a larger one whose result has the type `stored`. A
// rewrite that takes that apart rounds each step to this type.
Tensors OperandsRoundedAgain(const Op& op, Operands operands, DType stored);

}  // namespace misfold

#endif  // MISFOLD_INTERP_APPROXIMATIONS_H_
