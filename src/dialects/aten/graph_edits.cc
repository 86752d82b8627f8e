#include "dialects/aten/graph_edits.h"

#include "dialects/aten/binding.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ir/verifier.h"

namespace misfold::aten {

NodeId AppendCall(Graph& graph, absl::string_view name, Arguments given,
                  bool is_in_place) {
  const Op& op = *graph[0].op->table->Find(name);
  const absl::StatusOr<Arguments> arguments =
      MatchArguments(*SchemaOf(op), std::move(given), {});
  absl::StatusOr<Node> node =
      arguments.ok() ? NodeOfCall(graph, op, *arguments, is_in_place)
                     : arguments.status();
  const absl::StatusOr<Shape> shape =
      node.ok() ? InferShape(graph, *node) : node.status();
  if (!shape.ok()) return kNoNode;
  node->shape = *shape;
  return graph.Append(*std::move(node));
}

NodeId AppendInput(Graph& graph, const Shape& shape) {
  const NodeId id = graph.Append(
      {.op = graph[0].op->table->Find("constant"), .shape = shape});
  MakeParameter(*graph[0].op->table, graph, id);
  return id;
}

bool Settle(Graph& graph) {
  SortCanonically(graph);
  return Mend(graph);
}

bool AddOutput(Graph& graph, NodeId id, NodeId in_place_of) {
  if (id == kNoNode) return false;
  NodeIds outputs = Outputs(graph);
  outputs.erase(std::remove(outputs.begin(), outputs.end(), in_place_of),
                outputs.end());
  outputs.push_back(id);
  SetOutputs(*graph[0].op->table, graph, outputs);
  return Settle(graph);
}

}  // namespace misfold::aten
