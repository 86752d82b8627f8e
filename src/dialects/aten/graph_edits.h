// Small edits of a graph of ATen ops.

#ifndef MISFOLD_DIALECTS_ATEN_GRAPH_EDITS_H_
#define MISFOLD_DIALECTS_ATEN_GRAPH_EDITS_H_

#include "dialects/aten/argument.h"

namespace misfold::aten {

// Gives kNoNode if the call is not valid.
NodeId AppendCall(Graph& graph, absl::string_view name, Arguments given,
                  bool is_in_place = false);
NodeId AppendInput(Graph& graph, const Shape& shape);

// These two put the nodes in order, and say whether the graph is valid.
bool Settle(Graph& graph);
bool AddOutput(Graph& graph, NodeId id, NodeId in_place_of = kNoNode);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_GRAPH_EDITS_H_
