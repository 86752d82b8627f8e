// Plain names for the nodes of a report.

#ifndef MISFOLD_REDUCE_NAMING_H_
#define MISFOLD_REDUCE_NAMING_H_

#include "ir/graph.h"

namespace misfold {

// Inputs are x, w, u, ...; constants zero, one or c; the result y; other nodes
// are named after their op.
void NameNodes(Graph& graph);
// The same, but the inputs keep their names if an output's title may use them.
void NameNodesBesideInputs(Graph& graph);

// Nodes that `original` also has take their names from it, and so does the
// root.
void NameNodesAfter(const Graph& original, Graph& rewritten);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_NAMING_H_
