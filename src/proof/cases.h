// Proves a goal case by case. A comparison gives three cases: below, equal and
// above. In each, the terms are built again, and so get simpler.

#ifndef MISFOLD_PROOF_CASES_H_
#define MISFOLD_PROOF_CASES_H_

#include "proof/goal.h"

namespace misfold::proof {

enum class Shown {
  kNothing,
  // The original has no value for any input, so there is nothing to compare.
  kNeverDefined,
  kEqual,
  kEqualButForRounding,
};

// It takes its work from `work_left`.
Shown ProveByCases(const Terms& terms, const Goal& goal, int64_t& work_left);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_CASES_H_
