// Graphs as StableHLO, in MLIR's generic form.

#ifndef MISFOLD_DIALECTS_MLIR_STABLEHLO_WRITER_H_
#define MISFOLD_DIALECTS_MLIR_STABLEHLO_WRITER_H_

#include "ir/graph.h"

namespace misfold::stablehlo {

// A module of one function, `main`, which takes and returns the graph's arrays,
// tuples flattened. The graph must have only core ops.
std::string ModuleOf(const Graph& graph);

}  // namespace misfold::stablehlo

#endif  // MISFOLD_DIALECTS_MLIR_STABLEHLO_WRITER_H_
