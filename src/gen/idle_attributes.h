// Attributes that are not neutral and still change nothing, such as a stride on
// an axis of size 1. Rewrites that test for the neutral value take another
// path on them.

#ifndef MISFOLD_GEN_IDLE_ATTRIBUTES_H_
#define MISFOLD_GEN_IDLE_ATTRIBUTES_H_

#include "ir/graph.h"
#include "support/random.h"

namespace misfold {

// Changes one amount or list of axes of node `id`, such that the node gives the
// same result on a sample of operands. False if it has no such attribute.
bool SetIdleAttribute(Graph& graph, NodeId id, Random& random);

}  // namespace misfold

#endif  // MISFOLD_GEN_IDLE_ATTRIBUTES_H_
