#include "ir/builder.h"

#include "ir/dialect.h"
#include "ir/verifier.h"

namespace misfold {

Builder::Builder(const OpTable& ops, Graph start)
    : ops_(ops),
      graph_(std::move(start)),
      parameter_count_(static_cast<int>(Parameters(graph_).size())) {
  graph_.nodes.reserve(16);
}

NodeId Builder::Add(Node node) {
  if (absl::c_linear_search(node.operands, kNoNode)) return kNoNode;
  absl::StatusOr<Shape> shape = InferShape(graph_, node);
  if (!shape.ok()) return Fail(shape.status());
  node.shape = *std::move(shape);
  if (node.op->role == Role::kParameter) ++parameter_count_;
  return graph_.Append(std::move(node));
}

NodeId Builder::Add(const Op& op, NodeIds operands, NodeDetails details) {
  if (details.attributes.empty()) details.attributes = DefaultAttributes(op);
  return Add({.op = &op,
              .shape = std::move(details.shape),
              .operands = std::move(operands),
              .attributes = std::move(details.attributes),
              .bodies = std::move(details.bodies)});
}

NodeId Builder::Add(absl::string_view op, NodeIds operands,
                    NodeDetails details) {
  const Op* found = ops_.Find(op);
  if (found != nullptr)
    return Add(*found, std::move(operands), std::move(details));
  return Fail(Invalid("there is no op ", op));
}

NodeId Builder::Parameter(Shape shape) {
  return Add("parameter", {},
             {.attributes = {{parameter_count_}}, .shape = std::move(shape)});
}

NodeId Builder::Constant(Tensor value) {
  return Add(ConstantNode(ops_, std::move(value)));
}

NodeId Builder::Splat(const Shape& shape, double value) {
  return Broadcast(Constant(Tensor::Of(Shape(shape.type), {value})),
                   shape.dims);
}

NodeId Builder::Convert(NodeId x, DType type) {
  return shape(x).type == type ? x
                               : Add("convert", {x}, {.shape = Shape(type)});
}

NodeId Builder::Reshape(NodeId x, const Ints& dims) {
  return shape(x).dims == dims
             ? x
             : Add("reshape", {x}, {.shape = Shape(shape(x).type, dims)});
}

NodeId Builder::Broadcast(NodeId x, const Ints& dims, Ints axes) {
  if (shape(x).dims == dims) return x;
  return Add(
      "broadcast", {x},
      {.attributes = {std::move(axes)}, .shape = Shape(shape(x).type, dims)});
}

NodeId Builder::TupleElement(NodeId tuple, int64_t index) {
  return Add("get-tuple-element", {tuple}, {.attributes = {{index}}});
}

void Builder::Shard(NodeId id, std::shared_ptr<const Sharding> sharding) {
  if (id != kNoNode) graph_[id].sharding = std::move(sharding);
}

void Builder::Truncate(int size) {
  for (; graph_.size() > size; graph_.nodes.pop_back()) {
    if (graph_.nodes.back().op->role == Role::kParameter) --parameter_count_;
  }
  failure_ = absl::OkStatus();
}

absl::StatusOr<Graph> Builder::Finish(NodeId root) && {
  MISFOLD_RETURN_IF_ERROR(failure_);
  MISFOLD_REQUIRE(root != kNoNode, "the graph has no root");
  graph_.root = root;
  return std::move(graph_);
}

Body BinaryBody(const OpTable& ops, absl::string_view op, DType type,
                Attributes attributes) {
  Builder builder(ops);
  const NodeId a = builder.Parameter(Shape(type));
  const NodeId b = builder.Parameter(Shape(type));
  const NodeId root =
      builder.Add(op, {a, b}, {.attributes = std::move(attributes)});
  Graph body = std::move(builder).Finish(root).value();
  body.name = std::string(op);
  return std::make_shared<const Graph>(std::move(body));
}

bool HasOnlyCoreOps(const Graph& graph, absl::string_view or_dialect) {
  return absl::c_all_of(graph.nodes, [&](const Node& node) {
    return (node.op->dialect.empty() ? node.op->lower == nullptr
                                     : node.op->dialect == or_dialect) &&
           absl::c_all_of(node.bodies, [&](const Body& body) {
             return HasOnlyCoreOps(*body, or_dialect);
           });
  });
}

absl::StatusOr<Graph> LowerToCoreOps(const OpTable& ops, const Graph& graph) {
  const bool is_core = graph.dialect == nullptr || graph.dialect->has_core_ops;
  Builder builder(ops, {.name = graph.name,
                        .circumstances = is_core ? graph.circumstances : 0,
                        .devices = graph.devices});
  std::vector<NodeId> lowered;
  for (Node node : graph.nodes) {
    for (NodeId& operand : node.operands) operand = lowered[operand];
    if (node.op->role == Role::kConstant) node.op = ops.Find("constant");
    for (Body& body : node.bodies) {
      if (HasOnlyCoreOps(*body)) continue;
      MISFOLD_ASSIGN_OR_RETURN(Graph core_body, LowerToCoreOps(ops, *body));
      body = std::make_shared<const Graph>(std::move(core_body));
    }
    if (node.op->lower == nullptr) {
      lowered.push_back(builder.Add(std::move(node)));
      continue;
    }
    lowered.push_back(node.op->lower(node, node.operands, builder));
    if (node.sharding != nullptr) builder.Shard(lowered.back(), node.sharding);
  }
  return std::move(builder).Finish(lowered[graph.root]);
}

}  // namespace misfold
