#include "reduce/narrowing.h"

#include "oracle/partners.h"
#include "reduce/cut.h"

namespace misfold {
namespace {

// The operations by how few edges lie between them and `centre`. A constant
// joins nothing, since every layer may share it.
std::vector<NodeId> OperationsAround(const Graph& graph, NodeId centre) {
  std::vector<NodeIds> neighbours(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (NodeId operand : graph[id].operands) {
      if (graph[operand].op->role == Role::kConstant) continue;
      neighbours[id].push_back(operand);
      neighbours[operand].push_back(id);
    }
  }
  std::vector<NodeId> order = {centre};
  std::vector<bool> is_seen(graph.size());
  is_seen[centre] = true;
  for (size_t next = 0; next < order.size(); ++next) {
    for (NodeId id : neighbours[order[next]]) {
      if (!is_seen[id]) order.push_back(id);
      is_seen[id] = true;
    }
  }
  std::erase_if(order, [&](NodeId id) { return !IsOperation(graph, id); });
  return order;
}

}  // namespace

absl::StatusOr<std::optional<CheckedCase>> NarrowToPlace(
    Target& target, const CheckedCase& checked) {
  const Graph& graph = checked.graph;
  const Verdict& verdict = checked.outcome.verdict;
  const Graph* rewritten = GraphAfterFault(checked.outcome);
  if (rewritten == nullptr || !IsModelSized(graph)) return std::nullopt;
  const NodeId place =
      FindParting(graph, *rewritten, verdict.inputs, verdict.is_loss).original;
  if (place == kNoNode) return std::nullopt;
  const Cutter cutter(graph);
  const std::vector<NodeId> around = OperationsAround(graph, place);
  for (size_t count = 1; 2 * count <= around.size(); count *= 3) {
    const std::optional<Graph> part =
        cutter.Keep(absl::MakeConstSpan(around).first(count));
    if (!part) continue;
    MISFOLD_ASSIGN_OR_RETURN(CheckedCase narrowed,
                             CheckCase(target, *part, checked.options,
                                       /*inputs=*/{}, verdict.place.stage));
    if (narrowed.symptom() == checked.symptom()) return narrowed;
  }
  return std::nullopt;
}

}  // namespace misfold
