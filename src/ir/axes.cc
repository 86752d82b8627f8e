#include "ir/axes.h"

#include <numeric>

#include "ir/verifier.h"

namespace misfold {

const Ints& LeadingDims(const Shape& shape) {
  return shape.parts.empty() ? shape.dims : LeadingDims(shape.parts[0]);
}

AxisLinks::AxisLinks(const Graph& graph) : graph_(graph), first_axis_{0} {
  for (const Node& node : graph.nodes) {
    const size_t rank =
        node.op->role == Role::kTuple ? 0 : LeadingDims(node.shape).size();
    first_axis_.push_back(first_axis_.back() + static_cast<int>(rank));
  }
  parent_.resize(first_axis_.back());
  std::iota(parent_.begin(), parent_.end(), 0);
  for (; current_ < graph.size(); ++current_) {
    const Node& node = graph[current_];
    if (node.op->link_axes != nullptr) {
      node.op->link_axes(node, ShapesOfOperands(graph, node), *this);
    } else {
      LinkAligned();
    }
  }
}

NodeId AxisLinks::NodeOf(int operand) const {
  return operand == kResult ? current_ : graph_[current_].operands[operand];
}

int AxisLinks::Find(int axis) const {
  while (parent_[axis] != axis) axis = parent_[axis] = parent_[parent_[axis]];
  return axis;
}

void AxisLinks::Link(Axis a, Axis b) {
  if (Exists(a) && Exists(b))
    parent_[GroupOf(NodeOf(a.operand), a.number)] =
        GroupOf(NodeOf(b.operand), b.number);
}

void AxisLinks::LinkEntry(Axis axis, int field, int64_t entry) {
  if (Exists(axis))
    dependents_.push_back(
        {current_, GroupOf(NodeOf(axis.operand), axis.number), field, entry});
}

void AxisLinks::LinkAligned() {
  const Node& node = graph_[current_];
  for (int d = 0; d < rank(current_); ++d) {
    for (int i = 0; i < std::ssize(node.operands); ++i) {
      if (rank(node.operands[i]) == rank(current_)) Link({i, d}, {kResult, d});
    }
    for (int f = 0; f < std::ssize(node.attributes); ++f) {
      if (node.op->fields[f].per_axis) LinkEntry({kResult, d}, f, d);
    }
  }
}

std::vector<int> AxisLinks::Groups() const {
  std::vector<int> groups;
  for (int axis = 0; axis < std::ssize(parent_); ++axis) {
    if (parent_[axis] == axis) groups.push_back(axis);
  }
  return groups;
}

}  // namespace misfold
