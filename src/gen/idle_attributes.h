// An *idle* attribute has a non-default value that still has no effect, such as
// a stride of 2 on an axis of size 1. A rewrite that tests for the default
// value takes another path on it.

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
