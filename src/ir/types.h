// The element types that a graph computes with.

#ifndef MISFOLD_IR_TYPES_H_
#define MISFOLD_IR_TYPES_H_

#include "ir/graph.h"

namespace misfold {

// Those of the graph's arrays, and of the arrays in its bodies.
inline TypeSet TypesIn(const Graph& graph) {
  TypeSet types = 0;
  for (const Node& node : graph.nodes) {
    if (!node.shape.is_tuple()) types |= Only(node.shape.type);
    for (const Body& body : node.bodies) types |= TypesIn(*body);
  }
  return types;
}

}  // namespace misfold

#endif  // MISFOLD_IR_TYPES_H_
