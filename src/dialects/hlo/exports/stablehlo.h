// Graphs as StableHLO text, in MLIR's generic form.

#ifndef MISFOLD_DIALECTS_HLO_EXPORTS_STABLEHLO_H_
#define MISFOLD_DIALECTS_HLO_EXPORTS_STABLEHLO_H_

#include <string>

#include "ir/graph.h"

namespace misfold {

// A module whose main function takes and returns the graph's arrays, tuples
// flattened. The graph must have only core ops.
std::string PrintStableHlo(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_HLO_EXPORTS_STABLEHLO_H_
