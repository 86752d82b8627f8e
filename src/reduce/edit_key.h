// Recognizes an edit again after other parts of its graph have changed.

#ifndef MISFOLD_REDUCE_EDIT_KEY_H_
#define MISFOLD_REDUCE_EDIT_KEY_H_

#include "ir/graph.h"

namespace misfold {

// The sum of a hash of each node with its close neighbours. So the difference
// between the sums of two graphs depends only on the nodes around an edit.
uint64_t SumOfNeighbourhoods(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_EDIT_KEY_H_
