// The entry to proofs: shows that a rewrite is right for all inputs, or finds
// one on which it is wrong. docs/proofs.md says what a proof means.

#ifndef MISFOLD_PROOF_PROVER_H_
#define MISFOLD_PROOF_PROVER_H_

#include <functional>

#include "oracle/verdict.h"
#include "proof/proof.h"

namespace misfold {

// About how many terms a proof may make. Its other work is in proportion.
inline constexpr int64_t kProofBudgetInCampaign = 20'000;
inline constexpr int64_t kUsualProofBudget = 250'000;
inline constexpr int64_t kLargeProofBudget = 2'000'000;

struct ProofOptions {
  int64_t budget = kUsualProofBudget;
  // Whether these inputs may serve as a counterexample. If it is not set, none
  // is looked for.
  std::function<bool(const Tensors&)> admits;
};

// `verdict` is that of the tests on `answer`, and no rewrite is proved against
// it. A counterexample is confirmed by the oracle, whose verdict on it then
// replaces this one.
Proof Prove(const Graph& sent, const Answer& answer, Verdict& verdict,
            const ProofOptions& options);

}  // namespace misfold

#endif  // MISFOLD_PROOF_PROVER_H_
