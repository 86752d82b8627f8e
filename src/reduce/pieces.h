// Small graphs made from a large one, as seeds for mutation.

#ifndef MISFOLD_REDUCE_PIECES_H_
#define MISFOLD_REDUCE_PIECES_H_

#include <vector>

#include "ir/graph.h"

namespace misfold {

// Returns a small graph as it is. A larger one, and its called computations,
// are cut into runs of a few ops with smaller dimensions.
std::vector<Graph> SmallPieces(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_PIECES_H_
