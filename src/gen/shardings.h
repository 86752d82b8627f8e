// Spreads a graph over devices.

#ifndef MISFOLD_GEN_SHARDINGS_H_
#define MISFOLD_GEN_SHARDINGS_H_

#include "ir/graph.h"
#include "support/random.h"

namespace misfold {

// Gives some of the arrays of a graph of core ops random shardings, on a mesh
// of this many devices. False if none of them could be split.
bool AddShardings(Graph& graph, int devices, Random& random);

}  // namespace misfold

#endif  // MISFOLD_GEN_SHARDINGS_H_
