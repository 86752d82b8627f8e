#include "dialects/aten/storage.h"

#include <set>

#include "dialects/aten/circumstances.h"
#include "dialects/aten/definition.h"

namespace misfold::aten {
namespace {

class Scheduler {
 public:
  explicit Scheduler(const Graph& graph)
      : graph_(graph),
        owner_(graph.size(), kNoNode),
        is_writable_(graph.size()),
        users_(graph.size()),
        missing_operands_(graph.size()),
        reads_of_storage_(graph.size()) {
    schedule_.is_contiguous.resize(graph.size());
    schedule_.has_windows.resize(graph.size());
    schedule_.input_ending_as.resize(graph.size(), kNoNode);
    for (NodeId id = 0; id < graph.size(); ++id) {
      for (NodeId operand : graph[id].operands) users_[operand].push_back(id);
      missing_operands_[id] = std::ssize(graph[id].operands);
      if (graph[id].operands.empty()) MarkReady(id);
    }
  }

  // Writes wait as long as they can, so that the readers of the old value come
  // first.
  Schedule Make() && {
    while (!ready_.empty() || !ready_writes_.empty()) {
      std::set<NodeId>& ready = ready_.empty() ? ready_writes_ : ready_;
      auto next = ready.begin();
      if (ready_.empty()) {
        next = absl::c_find_if(ready, [&](NodeId id) { return CanWrite(id); });
        if (next == ready.end()) next = ready.begin();
      }
      Add(ready.extract(next).value());
    }
    return std::move(schedule_);
  }

 private:
  void MarkReady(NodeId id) {
    (HasFlag(graph_[id], kInPlaceField) ? ready_writes_ : ready_).insert(id);
  }

  bool CanWrite(NodeId id) const {
    const NodeIds& operands = graph_[id].operands;
    const NodeId owner = owner_[operands[0]];
    return is_writable_[operands[0]] &&
           reads_of_storage_[owner] ==
               absl::c_count_if(operands, [&](NodeId operand) {
                 return owner_[operand] == owner;
               });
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
      schedule_.has_windows[id] =
          schedule_.has_windows[node.operands[0]] ||
          (MayShowAnElementTwice(node) && schema->callee != "expand");
      // No node would hold an input after a write to a part of it.
      is_writable_[id] = is_writable_[node.operands[0]] &&
                         graph_[owner_[id]].op->role != Role::kParameter &&
                         !MayShowAnElementTwice(node) &&
                         // Not every byte that is written would be a bool.
                         (graph_[owner_[id]].shape.type != DType::kPred ||
                          node.shape.type == DType::kPred);
    }
    schedule_.is_contiguous[id] =
        (schema == nullptr || !schema->Is(kAnyLayout)) &&
        (node.op->role != Role::kParameter ||
         (graph_.circumstances & kTransposedInputs) == 0) &&
        absl::c_all_of(node.operands, [&](NodeId operand) {
          return schedule_.is_contiguous[operand];
        });
    // The caller reads the result, and each part of it.
    reads_of_storage_[owner_[id]] +=
        std::ssize(users_[id]) + (id == graph_.root ? 1 : 0);
    for (NodeId operand : node.operands)
      reads_of_storage_[owner_[operand]] -=
          node.op->role == Role::kTuple ? 0 : 1;
    for (NodeId user : users_[id]) {
      if (--missing_operands_[user] == 0) MarkReady(user);
    }
  }

  const Graph& graph_;
  Schedule schedule_;
  // The node that made the storage. kNoNode until the node has its step.
  NodeIds owner_;
  std::vector<bool> is_writable_;
  std::vector<NodeIds> users_;
  std::vector<int64_t> missing_operands_;
  // For an owner: the reads to come of the nodes that are in its storage so
  // far.
  std::vector<int64_t> reads_of_storage_;
  // The nodes whose operands all have their steps.
  std::set<NodeId> ready_;
  std::set<NodeId> ready_writes_;
};

}  // namespace

bool IsView(const Graph& graph, const Node& node) {
  const AtenSchema* schema = SchemaOf(*node.op);
  if (schema != nullptr && schema->callee == "einsum")
    return node.operands.size() == 1;
  return schema != nullptr && schema->Is(kView) &&
         (schema->callee != "to" ||
          graph[node.operands[0]].shape.type == node.shape.type);
}

bool MayShowAnElementTwice(const Node& view) {
  const AtenSchema* schema = SchemaOf(*view.op);
  return schema != nullptr &&
         (schema->callee == "expand" || schema->callee == "unfold" ||
          schema->callee == "as_strided");
}

Schedule ScheduleOf(const Graph& graph) { return Scheduler(graph).Make(); }

}  // namespace misfold::aten
