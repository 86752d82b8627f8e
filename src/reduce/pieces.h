// Small graphs made from a large one, as seeds for mutation.

#ifndef MISFOLD_REDUCE_PIECES_H_
#define MISFOLD_REDUCE_PIECES_H_

#include <vector>

#include "ir/graph.h"

namespace misfold {

// A small graph as it is; of any other, runs of a few ops from it and from its
// computations, with their dimensions shrunk.
std::vector<Graph> SmallPieces(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_PIECES_H_
