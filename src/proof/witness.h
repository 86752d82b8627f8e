// Looks for inputs on which a goal fails, without a solver. It puts values on
// and next to the boundary of each comparison, choice and rounding in the goal.

#ifndef MISFOLD_PROOF_WITNESS_H_
#define MISFOLD_PROOF_WITNESS_H_

#include "absl/functional/function_ref.h"
#include "proof/goal.h"

namespace misfold::proof {

// Values for some variables, by their numbers.
using Assignment = std::vector<std::pair<int64_t, Bits>>;

// Offers each candidate to `accept`, and stops at the first that it takes, or
// when it has evaluated about `work` terms. The search is deterministic.
void FindWitness(const Terms& terms, const Goal& goal, int64_t work,
                 absl::FunctionRef<bool(const Assignment&)> accept);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_WITNESS_H_
