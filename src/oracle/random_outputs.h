// Graphs that draw random numbers. Rewritten graphs draw the same numbers as
// the original, but a target that executes one draws its own.

#ifndef MISFOLD_ORACLE_RANDOM_OUTPUTS_H_
#define MISFOLD_ORACLE_RANDOM_OUTPUTS_H_

#include "absl/functional/function_ref.h"
#include "oracle/verdict.h"

namespace misfold {

// Calls `judge` with the answer. If the outputs depend on random numbers, the
// executed outputs are left out, and the verdict says so.
Verdict WithoutRandomOutputs(const Graph& graph, const Answer& answer,
                             absl::Span<const Tensors> inputs,
                             absl::FunctionRef<Verdict(const Answer&)> judge);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_RANDOM_OUTPUTS_H_
