#include "ops/bodies.h"

#include "ir/resize.h"

namespace misfold {
namespace {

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
  absl::StatusOr<Graph> body = std::move(builder).Finish(root);
  if (body.ok()) return std::make_shared<const Graph>(*std::move(body));
  outer.Fail(body.status());
  return nullptr;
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
