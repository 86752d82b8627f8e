// Orders the nodes of a graph so that its in-place ops can really write. A
// graph is pure, and a write must not change a value that is still to be read.

#ifndef MISFOLD_DIALECTS_ATEN_STORAGE_H_
#define MISFOLD_DIALECTS_ATEN_STORAGE_H_

#include "ir/graph.h"

namespace misfold::aten {

struct Step {
  NodeId node = kNoNode;
  // For an in-place op whose first operand must stay as it is.
  bool writes_to_copy = false;
  // The other operands that may overlap with what it writes.
  NodeIds copied_sources;
};

struct Schedule {
  std::vector<Step> steps;
  // For each node: whether it is sure to be contiguous from offset 0.
  std::vector<bool> is_contiguous;
  // For each node: whether it may be a view whose windows overlap.
  std::vector<bool> has_windows;
  // For each node: the input that holds it after the call, or kNoNode.
  NodeIds input_ending_as;
};

Schedule ScheduleOf(const Graph& graph);

// Whether the node's result may share the storage of its first operand, without
// writing to it.
bool IsView(const Graph& graph, const Node& node);
bool MayShowAnElementTwice(const Node& view);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_STORAGE_H_
