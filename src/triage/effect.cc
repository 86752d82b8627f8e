#include "triage/effect.h"

namespace misfold {
namespace {

bool HasOpNamed(const Graph& graph, absl::string_view name) {
  return absl::c_any_of(
      graph.nodes, [&](const Node& node) { return node.op->name == name; });
}

// A converter shows no graph, and has rewritten whatever it ran.
bool WasConverted(const Answer& answer) {
  return !answer.stages.empty() && !answer.stages[0].outputs.empty();
}

bool WasRewritten(const Graph& graph, const Answer& answer) {
  const Graph* last = LastGraph(answer);
  return answer.has_unread_stage || WasConverted(answer) ||
         (last != nullptr && Fingerprint(*last) != Fingerprint(graph));
}

}  // namespace

Effect::Effect(const Graph& graph, const Answer& answer, std::string rule)
    : exists_(WasRewritten(graph, answer)), rule_(std::move(rule)) {
  const Graph* last = LastGraph(answer);
  if (last == nullptr) return;
  saved_ops_ = OperationCount(graph) - OperationCount(*last);
  for (NodeId id = 0; id < last->size(); ++id) {
    const absl::string_view name = (*last)[id].op->name;
    if (IsOperation(*last, id) && !HasOpNamed(graph, name))
      new_ops_.insert(name);
  }
}

bool Effect::Repeats(const Graph& other, const Answer& answer) const {
  if (!rule_.empty() && !answer.omits_rules &&
      !absl::c_linear_search(answer.fired, rule_))
    return false;
  const Graph* last = LastGraph(answer);
  if (last == nullptr)
    return answer.has_unread_stage || (WasConverted(answer) && !rule_.empty());
  if (!new_ops_.empty())
    return absl::c_any_of(new_ops_, [&](absl::string_view name) {
      return HasOpNamed(*last, name) && !HasOpNamed(other, name);
    });
  return WasRewritten(other, answer) &&
         2 * (OperationCount(other) - OperationCount(*last)) >= saved_ops_;
}

}  // namespace misfold
