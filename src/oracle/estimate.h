// Judges graphs that are too deep for enclosures. Both graphs are evaluated in
// f64, and a difference counts if it is far beyond the measured rounding noise.

#ifndef MISFOLD_ORACLE_ESTIMATE_H_
#define MISFOLD_ORACLE_ESTIMATE_H_

#include "oracle/verdict.h"

namespace misfold {

// Like Enclose, but the verdict has Basis::kEstimate.
Verdict Estimate(const Graph& graph, const Answer& answer,
                 absl::Span<const Tensors> inputs, const Budget& budget = {});

// Whether the graph is model-sized, and its enclosures grow wide long before
// its outputs. That is found out by evaluating its first few layers.
bool EnclosuresGrowTooWide(const Graph& graph, const Tensors& inputs);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_ESTIMATE_H_
