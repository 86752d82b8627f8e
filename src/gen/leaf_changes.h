// The near misses that change a constant or an input.

#ifndef MISFOLD_GEN_LEAF_CHANGES_H_
#define MISFOLD_GEN_LEAF_CHANGES_H_

#include "gen/near_misses.h"

namespace misfold {

// Each adds the changes of operand `position` of node `user`.

// Gives the operand another shape that still broadcasts.
void AddShapeChanges(const Graph& graph, NodeId user, int position,
                     std::vector<Change>& changes);
// A constant becomes an input or is computed, and anything becomes a constant.
void AddSourceChanges(const Graph& graph, NodeId user, int position,
                      std::vector<Change>& changes);
void AddValueChanges(const Graph& graph, NodeId user, int position,
                     std::vector<Change>& changes);

// A node of an op that takes one operand and keeps its shape.
Node PlainUser(const Graph& graph, absl::string_view op, NodeId operand);

}  // namespace misfold

#endif  // MISFOLD_GEN_LEAF_CHANGES_H_
