// Groups the axes of a graph that must change size together, such as the two
// contracting axes of a dot. The reducer resizes or drops a whole group at
// once. Each op declares its links through Op::link_axes.

#ifndef MISFOLD_IR_AXES_H_
#define MISFOLD_IR_AXES_H_

#include <vector>

#include "ir/op.h"

namespace misfold {

// An axis of one of a node's operands, or of its result (kResult).
struct Axis {
  int operand;
  int64_t number;
};

class AxisLinks {
 public:
  // An attribute entry or an operand that belongs to one axis, and is removed
  // with it. An example is the stride for that axis.
  struct Dependent {
    NodeId node;
    int axis;
    int field;  // kOperandField for an operand.
    int64_t entry;
  };
  static constexpr int kOperandField = -1;

  explicit AxisLinks(const Graph& graph);

  // For Op::link_axes.
  void Link(Axis a, Axis b);
  void LinkEntry(Axis axis, int field, int64_t entry);
  void LinkOperand(Axis axis, int operand) {
    LinkEntry(axis, kOperandField, operand);
  }
  // The default for an op without link_axes: links axis d of the result to axis
  // d of each operand that has the same rank.
  void LinkAligned();

  // A number that linked axes share. The parts of a tuple share their axes.
  int GroupOf(NodeId node, int64_t axis) const {
    return Find(first_axis_[node] + static_cast<int>(axis));
  }
  int GroupOf(const Dependent& dependent) const { return Find(dependent.axis); }
  int rank(NodeId node) const {
    return first_axis_[node + 1] - first_axis_[node];
  }
  const std::vector<Dependent>& dependents() const { return dependents_; }
  std::vector<int> Groups() const;

 private:
  NodeId NodeOf(int operand) const;
  bool Exists(Axis axis) const {
    return axis.number >= 0 && axis.number < rank(NodeOf(axis.operand));
  }
  int Find(int axis) const;

  const Graph& graph_;
  NodeId current_ = 0;
  std::vector<int> first_axis_;
  mutable std::vector<int> parent_;
  std::vector<Dependent> dependents_;
};

// The dimensions of an array, or of the first part of a tuple.
const Ints& LeadingDims(const Shape& shape);

}  // namespace misfold

#endif  // MISFOLD_IR_AXES_H_
