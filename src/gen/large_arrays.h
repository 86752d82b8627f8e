// Generated code has its bugs at the edges of vectors, tiles and blocks. Graphs
// are generated small, and then some of their axes grow to such an edge.

#ifndef MISFOLD_GEN_LARGE_ARRAYS_H_
#define MISFOLD_GEN_LARGE_ARRAYS_H_

#include "ir/graph.h"
#include "support/random.h"

namespace misfold {

// No array grows beyond this.
inline constexpr int64_t kLargestGrownArray = 1 << 17;

// Grows an axis of an input, with all that are linked to it, and now and then a
// second. Leaves the graph as it is if none can grow.
void GrowAxes(Graph& graph, Random& random);

}  // namespace misfold

#endif  // MISFOLD_GEN_LARGE_ARRAYS_H_
