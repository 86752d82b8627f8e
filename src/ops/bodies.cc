#include "ops/bodies.h"

#include "absl/strings/numbers.h"
#include "ir/edit.h"
#include "ir/resize.h"

namespace misfold {
namespace {

constexpr absl::string_view kHoleName = "<hole>";

Tensor ZerosOf(const Shape& shape) {
  if (!shape.is_tuple())
    return Tensor::Filled(shape, Element::Of(shape.type, 0));
  std::vector<Tensor> parts;
  parts.reserve(shape.parts.size());
  for (const Shape& part : shape.parts) parts.push_back(ZerosOf(part));
  return Tensor::Tuple(std::move(parts));
}

// Whatever is linked to an axis of the array `id` takes its new size too.
void ResizeLinked(Graph& body, NodeId id, const Ints& dims) {
  const Ints old_dims = body[id].shape.dims;
  if (old_dims.size() != dims.size() || old_dims == dims) return;
  const AxisLinks links(body);
  for (int d = 0; d < std::ssize(dims); ++d) {
    if (old_dims[d] == dims[d]) continue;
    ResizeAxes(body, links, links.GroupOf(id, d), [&](int64_t size) {
      return size == old_dims[d] ? dims[d] : size;
    });
  }
}

}  // namespace

bool IsControlFlow(const Node& node) {
  return !node.bodies.empty() && (Contains(node.op->domain, DType::kTuple) ||
                                  node.op->schema != nullptr);
}

bool HasControlFlow(const Graph& graph) {
  return absl::c_any_of(graph.nodes, IsControlFlow);
}

NodeIds Unpacked(Builder& builder, NodeId id) {
  const Shape shape = builder.shape(id);
  if (!shape.is_tuple()) return {id};
  NodeIds parts;
  for (int64_t i = 0; i < std::ssize(shape.parts); ++i)
    parts.push_back(builder.TupleElement(id, i));
  return parts;
}

Body BodyOnTuple(Builder& outer, const Shape& tuple,
                 absl::FunctionRef<NodeId(Builder&, const NodeIds&)> make) {
  Builder builder(outer.ops());
  const NodeId root =
      make(builder, Unpacked(builder, builder.Parameter(tuple)));
  return FinishBody(std::move(builder), root, outer);
}

Body FinishBody(Builder body, NodeId root, Builder& outer) {
  absl::StatusOr<Graph> graph = std::move(body).Finish(root);
  if (!graph.ok()) {
    outer.Fail(graph.status());
    return nullptr;
  }
  // The parts of a tuple that it has no use for stay for its holes to use.
  if (absl::c_none_of(graph->nodes, IsHole)) RemoveDeadNodes(*graph);
  return std::make_shared<const Graph>(*std::move(graph));
}

NodeId AddHole(Builder& body, absl::string_view identity, NodeId x) {
  return body.Add({.op = body.ops().Find(identity),
                   .operands = {x},
                   .name = std::string(kHoleName)});
}

NodeId AddHoles(Builder& body, absl::string_view identity,
                const NodeIds& arrays, int count, Random& random) {
  NodeIds holes(count);
  for (NodeId& hole : holes)
    hole = AddHole(body, identity,
                   random.Percent(70) ? arrays[0] : random.Pick(arrays));
  return count == 1 ? holes[0] : body.Add("tuple", holes);
}

bool IsHole(const Node& node) {
  return node.name == kHoleName && node.operands.size() == 1;
}

Graph OpenedBody(const Graph& body, const Graph& outer) {
  Graph opened = EmptyLike(outer);
  opened.nodes = body.nodes;
  opened.root = body.root;
  for (Node& node : opened.nodes)
    node.name = node.op->role == Role::kParameter
                    ? absl::StrCat(node.attribute(0))
                    : "";
  return opened;
}

Body ClosedBody(Graph edited, const Graph& body) {
  NodeIds dropped = Parameters(body);
  for (Node& node : edited.nodes) {
    if (node.op->role != Role::kParameter) continue;
    if (int number = 0; absl::SimpleAtoi(node.name, &number)) {
      node.attributes[0] = {number};
      dropped[number] = kNoNode;
    } else {
      node = ConstantNode(*node.op->table, ZerosOf(node.shape));
    }
  }
  for (NodeId id : dropped) {
    if (id != kNoNode) edited.Append(body[id]);
  }
  RemoveDeadNodes(edited);
  ForgetNames(edited);
  return std::make_shared<const Graph>(std::move(edited));
}

void RefitBody(Body& body, absl::Span<const Shape> parameters) {
  const NodeIds ids = Parameters(*body);
  const auto fits = [&](NodeId id, const Shape& shape) {
    return (*body)[id].shape == shape;
  };
  if (ids.size() != parameters.size() || absl::c_equal(ids, parameters, fits))
    return;
  Graph refitted = *body;
  for (size_t i = 0; i < ids.size(); ++i)
    ResizeLinked(refitted, ids[i], parameters[i].dims);
  for (size_t i = 0; i < ids.size(); ++i)
    refitted[ids[i]].shape = parameters[i];
  if (Mend(refitted)) body = std::make_shared<const Graph>(std::move(refitted));
}

}  // namespace misfold
