#include "ir/resize.h"

#include "ir/boundaries.h"
#include "ir/sharding.h"
#include "ir/verifier.h"
#include "value/index.h"

namespace misfold {
namespace {

// The elements of `old` in turn, as often as it takes to fill `shape`.
Tensor Cycled(const Tensor& old, const Shape& shape) {
  Tensor filled = Tensor::Filled(shape, Element::Of(shape.type, 0));
  for (int64_t i = 0; old.size() > 0 && i < filled.size(); ++i)
    filled[i] = old.At(i % old.size());
  return filled;
}

// Crops a literal, or repeats it, to the dimensions that its node now has.
void RefitLiteral(Node& node) {
  const Tensor& old = node.literal;
  if (!old.has_value() || old.shape() == node.shape ||
      !CheckShape(node.shape).ok())
    return;
  if (old.rank() != node.shape.rank()) {
    // A constant takes its rank from its literal, and an input does not.
    if (node.op->role == Role::kParameter)
      node.literal = Cycled(old, node.shape);
    return;
  }
  if (absl::c_equal(node.shape.dims, old.dims(), std::less_equal<>())) {
    node.literal = ReadStrided(old, node.shape.dims, 0, Strides(old.dims()));
    return;
  }
  Tensor resized = Tensor::Filled(node.shape, Element::Of(node.shape.type, 0));
  const Ints strides = Strides(old.dims());
  for (int64_t i = 0; old.size() > 0 && i < resized.size(); ++i) {
    Ints index = Unravel(i, resized.dims());
    for (int d = 0; d < old.rank(); ++d) index[d] %= old.dims()[d];
    resized[i] = old.At(Dot(index, strides));
  }
  node.literal = std::move(resized);
}

// Infers shapes up to the first node that is invalid.
bool InferAll(Graph& graph) {
  for (Node& node : graph.nodes) {
    RefitLiteral(node);
    if (node.op->refit != nullptr &&
        std::ssize(node.operands) >= node.op->min_operands) {
      node.op->refit(node, ShapesOfOperands(graph, node));
    }
    absl::StatusOr<Shape> shape = InferShape(graph, node);
    if (!shape.ok()) return false;
    node.shape = *std::move(shape);
  }
  return true;
}

void ResizeDeclared(Graph& graph, const AxisLinks& links, int group,
                    NodeId first, absl::FunctionRef<int64_t(int64_t)> resize) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    Node& node = graph[id];
    if (!node.op->declares_dims || node.shape.rank() != links.rank(id))
      continue;
    if (id <= first && !node.operands.empty() &&
        node.op->role != Role::kBroadcast)
      continue;
    for (int d = 0; d < node.shape.rank(); ++d) {
      if (links.GroupOf(id, d) == group)
        node.shape.dims[d] = resize(node.shape.dims[d]);
    }
  }
  for (const AxisLinks::Dependent& dependent : links.dependents()) {
    if (dependent.node <= first ||
        dependent.field == AxisLinks::kOperandField ||
        links.GroupOf(dependent) != group)
      continue;
    Node& node = graph[dependent.node];
    Ints& values = node.attributes[dependent.field];
    if (node.op->fields[dependent.field].kind == FieldKind::kSize &&
        dependent.entry < std::ssize(values)) {
      values[dependent.entry] = resize(values[dependent.entry]);
    }
  }
}

// Where node `id` changed size, lets what still has the old size follow it,
// except for the node's own sources.
void FollowChange(Graph& graph, const AxisLinks& links, NodeId id,
                  const Ints& old_dims) {
  const Ints dims = LeadingDims(graph[id].shape);
  // The links say nothing about a node whose rank has changed.
  if (std::ssize(dims) != links.rank(id) || dims.size() != old_dims.size())
    return;
  Graph sources = {.nodes = graph.nodes, .root = id};
  const std::vector<bool> is_source = LiveNodes(sources);
  for (int d = 0; d < links.rank(id); ++d) {
    if (dims[d] == old_dims[d]) continue;
    ResizeDeclared(graph, links, links.GroupOf(id, d), id, [&](int64_t size) {
      return size == old_dims[d] ? dims[d] : size;
    });
  }
  for (NodeId source = 0; source <= id; ++source) {
    if (is_source[source]) graph[source] = std::move(sources[source]);
  }
}

bool MendWith(Graph& graph, const AxisLinks* known_links) {
  std::vector<Ints> old_dims;
  old_dims.reserve(graph.size());
  for (const Node& node : graph.nodes)
    old_dims.push_back(LeadingDims(node.shape));
  if (InferAll(graph)) return true;
  std::optional<AxisLinks> own_links;
  constexpr int kMaxAttempts = 4;
  int attempts = 0;
  // The latest change is the nearest to the node that failed.
  for (NodeId id = graph.size() - 1; id >= 0 && attempts < kMaxAttempts; --id) {
    if (LeadingDims(graph[id].shape) == old_dims[id] ||
        graph[id].op->declares_dims)
      continue;
    if (known_links == nullptr) known_links = &own_links.emplace(graph);
    FollowChange(graph, *known_links, id, old_dims[id]);
    old_dims[id] = LeadingDims(graph[id].shape);
    if (InferAll(graph)) return true;
    ++attempts;
    id = graph.size();
  }
  return false;
}

void EraseEntries(Ints& values, const Ints& entries) {
  values = Take(values, OtherAxes(static_cast<int>(values.size()), entries));
}

void RenumberAxes(Ints& axes, const Ints& dropped) {
  Ints kept;
  for (int64_t axis : axes) {
    if (!Has(dropped, axis))
      kept.push_back(axis - absl::c_count_if(
                                dropped, [&](int64_t d) { return d < axis; }));
  }
  axes = std::move(kept);
}

void DropDependents(Graph& graph, const AxisLinks& links, int group) {
  const std::vector<AxisLinks::Dependent>& dependents = links.dependents();
  std::vector<AxisLinks::Dependent> dropped;
  absl::c_copy_if(dependents, std::back_inserter(dropped),
                  [&](const auto& d) { return links.GroupOf(d) == group; });
  absl::c_stable_sort(
      dropped, [](const auto& a, const auto& b) { return a.entry > b.entry; });
  for (const AxisLinks::Dependent& dependent : dropped) {
    Node& node = graph[dependent.node];
    if (dependent.field == AxisLinks::kOperandField) {
      node.operands.erase(node.operands.begin() + dependent.entry);
    } else {
      EraseEntries(node.attributes[dependent.field], {dependent.entry});
    }
  }
}

Element WithType(const Element& x, DType from, DType to) {
  // The identities of maximum and minimum must stay identities.
  if (from != DType::kPred && x.bits != 0 && x.bits == LowestValue(from).bits)
    return LowestValue(to);
  if (from != DType::kPred && x.bits == HighestValue(from).bits)
    return HighestValue(to);
  return Element::Of(to, x.number(from));
}

}  // namespace

bool Mend(Graph& graph) { return MendWith(graph, nullptr); }

bool ResizeAxes(Graph& graph, const AxisLinks& links, int group,
                absl::FunctionRef<int64_t(int64_t)> resize) {
  ResizeDeclared(graph, links, group, kNoNode, resize);
  return MendWith(graph, &links);
}

bool ResizeAll(Graph& graph, absl::FunctionRef<int64_t(int64_t)> resize) {
  for (Node& node : graph.nodes) {
    for (int64_t& size : node.shape.dims)
      size = node.op->declares_dims ? resize(size) : size;
    for (size_t f = 0; f < node.attributes.size(); ++f) {
      if (node.op->fields[f].kind != FieldKind::kSize) continue;
      for (int64_t& size : node.attributes[f])
        size = size > 0 ? resize(size) : size;
    }
  }
  return InferAll(graph);
}

bool DropAxes(Graph& graph, const AxisLinks& links, int group) {
  std::vector<Ints> dropped(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    for (int d = 0; d < links.rank(id); ++d) {
      if (links.GroupOf(id, d) == group) dropped[id].push_back(d);
    }
  }
  for (NodeId id = 0; id < graph.size(); ++id) {
    Node& node = graph[id];
    for (size_t f = 0; f < node.attributes.size(); ++f) {
      const Field& field = node.op->fields[f];
      if (field.kind != FieldKind::kAxes) continue;
      Ints& axes = node.attributes[f];
      const size_t count = axes.size();
      RenumberAxes(
          axes,
          dropped[field.axes_of == kResult ? id
                                           : node.operands[field.axes_of]]);
      if (axes.empty() && count > 0 && !DefaultAttributes(*node.op)[f].empty())
        return false;
    }
    if (dropped[id].empty() || node.shape.is_tuple()) continue;
    if (const Sharding* old = ShardingOf(node);
        old != nullptr && !old->is_replicated()) {
      if (Product(Take(old->tiles, dropped[id])) > 1) return false;
      Sharding kept = *old;
      EraseEntries(kept.tiles, dropped[id]);
      SetSharding(node, std::move(kept));
    }
    for (int64_t d : dropped[id]) node.shape.dims[d] = 1;
    RefitLiteral(node);
    EraseEntries(node.shape.dims, dropped[id]);
    if (node.literal.has_value())
      node.literal = node.literal.Reshaped(node.shape.dims);
  }
  DropDependents(graph, links, group);
  return InferAll(graph);
}

bool ChangeType(Graph& graph, DType from, DType to) {
  for (Node& node : graph.nodes) {
    for (Body& body : node.bodies) {
      Graph changed = *body;
      if (!ChangeType(changed, from, to)) return false;
      body = std::make_shared<const Graph>(std::move(changed));
    }
    for (Shape& part : node.shape.parts) {
      if (node.op->role == Role::kParameter && part.type == from)
        part.type = to;
    }
    if (node.shape.type != from) continue;
    node.shape.type = to;
    if (!node.literal.has_value()) continue;
    Tensor literal(node.literal.shape().WithType(to));
    for (int64_t i = 0; i < literal.size(); ++i)
      literal[i] = WithType(node.literal[i], from, to);
    node.literal = std::move(literal);
  }
  return InferAll(graph);
}

}  // namespace misfold
