#include "ir/edit.h"

#include "ir/builder.h"
#include "ir/dialect.h"
#include "ir/sharding.h"
#include "ir/verifier.h"

namespace misfold {
namespace {

// Keeps just the nodes in `order`.
void Reorder(Graph& graph, const std::vector<NodeId>& order) {
  std::vector<NodeId> position(graph.size(), kNoNode);
  for (int i = 0; i < std::ssize(order); ++i) position[order[i]] = i;
  std::vector<Node> nodes;
  nodes.reserve(order.size());
  for (NodeId id : order) {
    nodes.push_back(std::move(graph[id]));
    for (NodeId& operand : nodes.back().operands) operand = position[operand];
  }
  graph.nodes = std::move(nodes);
  if (graph.root != kNoNode) graph.root = position[graph.root];
}

// Moves the nodes from `first_new` on in front of `place`, and returns the
// position that `id` has afterwards.
NodeId MoveBefore(Graph& graph, NodeId first_new, NodeId place, NodeId id) {
  std::vector<NodeId> order(graph.size());
  absl::c_iota(order, 0);
  std::rotate(order.begin() + place, order.begin() + first_new, order.end());
  Reorder(graph, order);
  return static_cast<NodeId>(absl::c_find(order, id) - order.begin());
}

void NumberParameters(Graph& graph) {
  int64_t next = 0;
  for (Node& node : graph.nodes) {
    if (node.op->role == Role::kParameter) node.attributes[0] = {next++};
  }
}

NodeId AddBoundParameter(Builder& builder, const Node& parameter,
                         const Shape& shape, const Tensors& inputs,
                         int64_t& next) {
  if (shape.is_tuple()) {
    NodeIds parts;
    for (const Shape& part : shape.parts)
      parts.push_back(
          AddBoundParameter(builder, parameter, part, inputs, next));
    return builder.Add("tuple", parts);
  }
  Node leaf{.op = parameter.op,
            .shape = shape,
            .attributes = parameter.attributes,
            .literal = inputs[next],
            .sharding = parameter.sharding};
  leaf.attributes[0] = {next};
  if (!parameter.shape.is_tuple()) leaf.name = parameter.name;
  ++next;
  return builder.Add(std::move(leaf));
}

}  // namespace

void RemoveDeadNodes(Graph& graph, bool drop_parameters) {
  const std::vector<bool> live = LiveNodes(graph);
  std::vector<NodeId> order;
  order.reserve(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (live[id] ||
        (!drop_parameters && graph[id].op->role == Role::kParameter))
      order.push_back(id);
  }
  if (std::ssize(order) < graph.size()) Reorder(graph, order);
  if (drop_parameters) NumberParameters(graph);
}

void ReplaceUses(Graph& graph, NodeId from, NodeId to) {
  for (NodeId id = std::max(from, to) + 1; id < graph.size(); ++id) {
    absl::c_replace(graph[id].operands, from, to);
  }
  if (graph.root == from) graph.root = to;
}

void MakeParameter(const OpTable& ops, Graph& graph, NodeId id, Tensor input) {
  graph[id] = {.op = ops.Find("parameter"),
               .shape = graph[id].shape,
               .attributes = {{0}},
               .literal = std::move(input),
               .sharding = graph[id].sharding};
  NumberParameters(graph);
}

void MakeConstant(const OpTable& ops, Graph& graph, NodeId id, Tensor value) {
  const bool was_parameter = graph[id].op->role == Role::kParameter;
  graph[id] = ConstantNode(ops, std::move(value));
  if (was_parameter) NumberParameters(graph);
}

void SetOutputs(const OpTable& ops, Graph& graph, const NodeIds& outputs) {
  if (outputs.size() == 1) {
    graph.root = outputs[0];
    return;
  }
  std::vector<Shape> parts;
  for (NodeId output : outputs) parts.push_back(graph[output].shape);
  graph.root = graph.Append({.op = ops.Find("tuple"),
                             .shape = Shape::Tuple(std::move(parts)),
                             .operands = outputs});
}

void SortCanonically(Graph& graph) {
  std::vector<NodeId> order;
  std::vector<bool> seen(graph.size());
  std::vector<std::pair<NodeId, size_t>> stack = {{graph.root, 0}};
  while (!stack.empty()) {
    const NodeId id = stack.back().first;
    const size_t next = stack.back().second++;
    if (next == graph[id].operands.size()) {
      order.push_back(id);
      stack.pop_back();
    } else if (const NodeId operand = graph[id].operands[next];
               !seen[operand]) {
      seen[operand] = true;
      stack.emplace_back(operand, 0);
    }
  }
  absl::c_stable_partition(
      order, [&](NodeId id) { return graph[id].op->role == Role::kParameter; });
  Reorder(graph, order);
  NumberParameters(graph);
}

Graph BindInputs(const OpTable& ops, const Graph& graph,
                 const Tensors& inputs) {
  Graph start = EmptyLike(graph);
  start.name = graph.name;
  start.original = graph.original;
  Builder builder(ops, std::move(start));
  std::vector<NodeId> position(graph.size(), kNoNode);
  int64_t next = 0;
  for (NodeId id : Parameters(graph))
    position[id] =
        AddBoundParameter(builder, graph[id], graph[id].shape, inputs, next);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (position[id] != kNoNode) continue;
    Node node = graph[id];
    for (NodeId& operand : node.operands) operand = position[operand];
    position[id] = builder.Add(std::move(node));
  }
  return std::move(builder).Finish(position[graph.root]).value();
}

std::optional<Tensors> BoundInputs(const Graph& graph) {
  Tensors inputs;
  for (NodeId id : Parameters(graph)) {
    if (!graph[id].literal.has_value()) return std::nullopt;
    inputs.push_back(graph[id].literal);
  }
  return inputs;
}

void ForgetNames(Graph& graph) {
  graph.original = nullptr;
  for (Node& node : graph.nodes) node.name.clear();
}

std::vector<std::pair<int, int>> DonatedInputs(const Graph& graph) {
  std::vector<std::pair<int, int>> pairs;
  NodeIds outputs = Outputs(graph);
  if ((graph.circumstances & kDonated) == 0 ||
      graph.result_shape().Leaves().size() != outputs.size())
    return pairs;
  for (NodeId id : Parameters(graph)) {
    const Sharding* own = ShardingOf(graph[id]);
    auto* output = absl::c_find_if(outputs, [&](NodeId other) {
      if (other == kNoNode || graph[id].shape.is_tuple()) return false;
      const Sharding* theirs = ShardingOf(graph[other]);
      return graph[other].shape == graph[id].shape &&
             (graph.devices == 1 ||
              (own != nullptr && theirs != nullptr && *own == *theirs &&
               SplitsEvenly(*own, graph[id].shape)));
    });
    if (output == outputs.end()) continue;
    pairs.emplace_back(graph[id].attribute(0), output - outputs.begin());
    *output = kNoNode;
  }
  return pairs;
}

bool Inline(Graph& graph, NodeId id, const Graph& body,
            const NodeIds& arguments) {
  std::vector<Shape> shapes;
  for (NodeId argument : arguments) shapes.push_back(graph[argument].shape);
  if (!CheckSignature(body, shapes, graph[id].shape).ok()) return false;
  const NodeId first_new = graph.size();
  std::vector<NodeId> position;
  for (Node node : body.nodes) {
    for (NodeId& operand : node.operands) operand = position[operand];
    position.push_back(node.op->role == Role::kParameter
                           ? arguments[node.attribute(0)]
                           : graph.Append(std::move(node)));
  }
  const int added = graph.size() - first_new;
  ReplaceUses(graph, id + added,
              MoveBefore(graph, first_new, id, position[body.root]));
  return true;
}

}  // namespace misfold
