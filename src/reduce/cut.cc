#include "reduce/cut.h"

#include "dialects/list.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/edit.h"

namespace misfold {
namespace {

NodeId AddParameterFor(Builder& builder, const Shape& shape,
                       const Tensor& value) {
  if (!shape.is_tuple())
    return builder.Add({.op = Ops().Find("parameter"),
                        .shape = shape,
                        .attributes = {{0}},
                        .literal = value});
  NodeIds parts;
  for (size_t i = 0; i < shape.parts.size(); ++i) {
    parts.push_back(
        AddParameterFor(builder, shape.parts[i],
                        value.has_value() ? value.parts()[i] : Tensor()));
  }
  return builder.Add("tuple", parts);
}

// Enclosures of all of a model would fill the memory, and say nothing.
Tensors NumbersOfEveryNode(const Graph& graph, const Tensors& inputs) {
  Tensors values(graph.size());
  for (NodeId id : Parameters(graph)) values[id] = graph[id].literal;
  const auto keep = [&](NodeId id, const Tensor& value) {
    values[id] = graph[id].operands.empty() ? value : value.Plain();
    return absl::OkStatus();
  };
  const EvaluationOptions options = {.numerics = Numerics::kDoubles,
                                     .watch = keep};
  return EvaluateWith(graph, inputs, options).ok() ? values : Tensors();
}

}  // namespace

Cutter::Cutter(const Graph& graph) : graph_(graph) {
  const std::vector<bool> live = LiveNodes(graph);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (live[id] && IsOperation(graph, id)) operations_.push_back(id);
  }
  if (const std::optional<Tensors> inputs = BoundInputs(graph))
    values_ = IsModelSized(graph)
                  ? NumbersOfEveryNode(graph, *inputs)
                  : EvaluateEveryNode(graph, *inputs).value_or(Tensors());
}

std::optional<Graph> Cutter::Keep(absl::Span<const NodeId> kept) const {
  if (kept.empty()) return std::nullopt;
  // A tuple's elements go with the op that made it.
  std::vector<bool> inside(graph_.size());
  std::vector<bool> is_cut(graph_.size());
  for (NodeId id : operations_) is_cut[id] = true;
  for (NodeId id : kept) {
    inside[id] = true;
    is_cut[id] = false;
  }
  std::vector<bool> read_outside(graph_.size());
  read_outside[graph_.root] = true;
  for (NodeId id = 0; id < graph_.size(); ++id) {
    const Node& node = graph_[id];
    if (node.op->role == Role::kTupleElement) {
      inside[id] = inside[node.operands[0]];
      is_cut[id] = is_cut[node.operands[0]];
    }
    for (NodeId operand : node.operands)
      read_outside[operand] = read_outside[operand] || !inside[id];
  }
  std::vector<bool> needed = inside;
  for (NodeId id = graph_.size() - 1; id >= 0; --id) {
    if (!needed[id] || is_cut[id]) continue;
    for (NodeId operand : graph_[id].operands) needed[operand] = true;
  }

  Builder builder(DialectOf(graph_).ops(), EmptyLike(graph_));
  std::vector<NodeId> position(graph_.size(), kNoNode);
  NodeIds outputs;
  for (NodeId id = 0; id < graph_.size(); ++id) {
    if (!needed[id]) continue;
    Node node = graph_[id];
    for (NodeId& operand : node.operands) operand = position[operand];
    position[id] = is_cut[id]
                       ? AddParameterFor(builder, node.shape, ValueOf(id))
                       : builder.Add(std::move(node));
    if (is_cut[id]) builder.Shard(position[id], graph_[id].sharding);
    if (inside[id] && read_outside[id]) outputs.push_back(position[id]);
  }
  const NodeId root =
      outputs.size() == 1 ? outputs[0] : builder.Add("tuple", outputs);
  absl::StatusOr<Graph> graph = std::move(builder).Finish(root);
  if (!graph.ok()) return std::nullopt;
  RemoveDeadNodes(*graph, /*drop_parameters=*/true);
  return *std::move(graph);
}

std::optional<Graph> Cutter::Drop(absl::Span<const NodeId> dropped) const {
  std::vector<bool> is_dropped(graph_.size());
  for (NodeId id : dropped) is_dropped[id] = true;
  std::vector<NodeId> kept;
  absl::c_copy_if(operations_, std::back_inserter(kept),
                  [&](NodeId id) { return !is_dropped[id]; });
  return Keep(kept);
}

}  // namespace misfold
