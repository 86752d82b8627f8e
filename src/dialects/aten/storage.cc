#include "dialects/aten/storage.h"

#include "dialects/aten/definition.h"

namespace misfold::aten {
namespace {

class Scheduler {
 public:
  explicit Scheduler(const Graph& graph)
      : graph_(graph),
        owner_(graph.size(), kNoNode),
        is_writable_(graph.size()),
        readers_(graph.size()) {
    schedule_.is_contiguous.resize(graph.size());
    schedule_.input_ending_as.resize(graph.size(), kNoNode);
    for (const Node& node : graph.nodes) {
      for (NodeId id : node.operands) ++readers_[id];
    }
    // The caller reads the result, and each part of it.
    ++readers_[graph.root];
  }

  // Writes wait as long as they can, so that the readers of the old value come
  // first.
  Schedule Make() && {
    for (NodeId first = 0; first < graph_.size();) {
      NodeId write = kNoNode;
      NodeId id = first;
      for (; id < graph_.size(); ++id) {
        if (!IsReady(id)) continue;
        if (!HasFlag(graph_[id], kInPlaceField)) break;
        if (write == kNoNode || (!CanWrite(write) && CanWrite(id))) write = id;
      }
      Add(id < graph_.size() ? id : write);
      while (first < graph_.size() && owner_[first] != kNoNode) ++first;
    }
    return std::move(schedule_);
  }

 private:
  bool IsReady(NodeId id) const {
    return owner_[id] == kNoNode &&
           absl::c_all_of(graph_[id].operands, [&](NodeId operand) {
             return owner_[operand] != kNoNode;
           });
  }

  bool CanWrite(NodeId id) const {
    const NodeIds& operands = graph_[id].operands;
    for (NodeId other = 0; other < graph_.size(); ++other) {
      if (owner_[other] == owner_[operands[0]] &&
          readers_[other] > absl::c_count(operands, other))
        return false;
    }
    return is_writable_[operands[0]];
  }

  void AddWrite(Step& step) {
    const Node& node = graph_[step.node];
    const NodeId self = node.operands[0];
    step.writes_to_copy = !CanWrite(step.node);
    if (step.writes_to_copy) return;
    owner_[step.node] = owner_[self];
    schedule_.input_ending_as[step.node] =
        std::exchange(schedule_.input_ending_as[self], kNoNode);
    // An elementwise op may read the very element that it writes.
    const bool is_elementwise =
        SchemaOf(*node.op)->definition.promotion != Promotion::kNone;
    for (size_t k = 1; k < node.operands.size(); ++k) {
      const NodeId source = node.operands[k];
      if (owner_[source] == owner_[self] &&
          (source != self || !is_elementwise) &&
          !absl::c_linear_search(step.copied_sources, source))
        step.copied_sources.push_back(source);
    }
  }

  void Add(NodeId id) {
    const Node& node = graph_[id];
    const AtenSchema* schema = SchemaOf(*node.op);
    Step& step = schedule_.steps.emplace_back(Step{id});
    owner_[id] = id;
    is_writable_[id] = node.op->role != Role::kConstant;
    if (node.op->role == Role::kParameter) schedule_.input_ending_as[id] = id;
    if (HasFlag(node, kInPlaceField)) {
      AddWrite(step);
    } else if (node.op->role == Role::kTupleElement &&
               !IsView(graph_, graph_[node.operands[0]])) {
      // The same part may be taken twice.
      is_writable_[id] = false;
    } else if (IsView(graph_, node) || node.op->role == Role::kTupleElement) {
      owner_[id] = owner_[node.operands[0]];
      // No node would hold an input after a write to a part of it. And these
      // three can show one element several times.
      is_writable_[id] =
          is_writable_[node.operands[0]] &&
          graph_[owner_[id]].op->role != Role::kParameter &&
          (schema == nullptr ||
           (schema->callee != "expand" && schema->callee != "unfold" &&
            schema->callee != "as_strided"));
    }
    schedule_.is_contiguous[id] =
        (schema == nullptr || !schema->Is(kAnyLayout)) &&
        absl::c_all_of(node.operands, [&](NodeId operand) {
          return schedule_.is_contiguous[operand];
        });
    for (NodeId operand : node.operands)
      readers_[operand] -= node.op->role == Role::kTuple ? 0 : 1;
  }

  const Graph& graph_;
  Schedule schedule_;
  // The node that made the storage. kNoNode until the node has its step.
  NodeIds owner_;
  std::vector<bool> is_writable_;
  // How many reads are still to come.
  std::vector<int> readers_;
};

}  // namespace

bool IsView(const Graph& graph, const Node& node) {
  const AtenSchema* schema = SchemaOf(*node.op);
  return schema != nullptr && schema->Is(kView) &&
         (schema->callee != "to" ||
          graph[node.operands[0]].shape.type == node.shape.type);
}

Schedule ScheduleOf(const Graph& graph) { return Scheduler(graph).Make(); }

}  // namespace misfold::aten
