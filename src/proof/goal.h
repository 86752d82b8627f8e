// What there is to prove of one output element.

#ifndef MISFOLD_PROOF_GOAL_H_
#define MISFOLD_PROOF_GOAL_H_

#include "absl/container/flat_hash_set.h"
#include "proof/symbolic.h"

namespace misfold::proof {

// Wherever `before` is defined, `after` is defined and equal to it.
struct Goal {
  std::array<TermId, 4> roots() const {
    return {before.value, before.defined, after.value, after.defined};
  }

  Symbol before;
  Symbol after;
  // Of the output.
  DType type;
};

// The goals of two verified graphs that take the same inputs. The variables
// are the elements of those inputs, in order, but for an input that decided the
// graph's sizes.
absl::StatusOr<std::vector<Goal>> GoalsOf(const Graph& before,
                                          const Graph& after, Terms& terms,
                                          int64_t budget);

// Whether `after` is defined wherever `before` is, by their form alone.
bool KeepsDomain(const Terms& terms, const Goal& goal);

// The terms that only one side of the goal has, operands first.
std::vector<TermId> UnsharedTerms(const Terms& terms, const Goal& goal);

// Equal for goals that differ only in the names of their variables.
uint64_t HashOfForm(const Terms& terms, const Goal& goal);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_GOAL_H_
