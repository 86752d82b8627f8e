// Judges by enclosures, so that a difference is a proof.

#ifndef MISFOLD_ORACLE_ENCLOSE_H_
#define MISFOLD_ORACLE_ENCLOSE_H_

#include "oracle/verdict.h"

namespace misfold {

// On exactly these inputs, of which there must be at least one set.
Verdict Enclose(const Graph& graph, const Answer& answer,
                absl::Span<const Tensors> inputs, const Budget& budget = {});

}  // namespace misfold

#endif  // MISFOLD_ORACLE_ENCLOSE_H_
