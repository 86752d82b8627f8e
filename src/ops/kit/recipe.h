// Generates a node of an op that has a schema. The choices that all dialects
// make are here, and Habits holds those in which they differ.

#ifndef MISFOLD_OPS_KIT_RECIPE_H_
#define MISFOLD_OPS_KIT_RECIPE_H_

#include "ops/common.h"
#include "ops/kit/schema.h"

namespace misfold::kit {

// Stands for an optional operand that is omitted.
inline constexpr NodeId kLeftOut = -2;

struct Habits {
  // How often an op acts along the axis that the graph's other ops favour.
  int focus_percent = 60;
  // How often an operand that may broadcast has the sizes of the other.
  int same_sizes_percent = 60;
  // If it has not: how often an axis of size one is longer in it, and how often
  // it has rank 0 if it has one element.
  int growth_percent = 12;
  int scalar_percent = 35;
  // Whether operands broadcast only if they have one rank.
  bool needs_equal_ranks = false;
  // How often a further operand is a weight.
  int weight_percent = 25;
  // Whether most rewrites are folds, so that ops on constants alone are wanted.
  bool favours_folds = false;
  // A value that is known before the graph runs, or null for Draft::Leaf.
  NodeId (*weight)(Recipe&, const Shape&) = nullptr;
  // Completes the node and calls Recipe::Try, or null for that call alone.
  NodeId (*add)(Recipe&) = nullptr;
};

// A node being generated, as a user of the value `x`. Its fields start at the
// format's defaults. Whatever does not suit the op ends as kNoNode.
class Recipe {
 public:
  Recipe(const Op& op, Draft& draft, NodeId x);

  const Op& op() const { return *node_.op; }
  Node& node() { return node_; }
  Draft& draft() { return draft_; }
  Random& random() { return draft_.random(); }
  bool Percent(int percent) { return draft_.Percent(percent); }

  NodeId x() const { return x_; }
  const Shape& shape() const { return shape_; }
  DType type() const { return shape_.type; }
  const Ints& dims() const { return shape_.dims; }
  int rank() const { return shape_.rank(); }
  // Takes another value for `x`.
  void Use(NodeId x);

  // `x`. Where folds are favoured, a parameter may give way to a constant.
  NodeId First();
  NodeId Weight(const Shape& shape);
  NodeId Weight(const Ints& dims) { return Weight(Shape(type(), dims)); }
  // A further operand: a weight, or any value.
  NodeId Partner(const Shape& shape, int most_weight_percent = 100);
  // A constant of valid indices. `bounds` repeats along the last axis.
  NodeId Indices(const Shape& shape, const Ints& bounds, int from_end_percent,
                 bool in_order = false);

  // An axis of `x`, or 0 if it has none.
  int Axis() { return Axis(habits_.focus_percent); }
  int Axis(int focus_percent);
  // Sizes that broadcast to `dims`: the same, one element, one axis or some
  // axes. With `may_grow`, `dims` may have to broadcast too.
  Ints Broadcastable(const Ints& dims, bool may_grow);
  // The sizes of `x` after some merges and splits of axes.
  Ints Regrouped(int changes, int merge_percent = 55);
  // Strides, dilations or counts of repeats.
  Ints Steps(int count);

  // These three ignore a field that the op lacks.
  Recipe& Set(absl::string_view name, Ints values);
  Recipe& SetReal(absl::string_view name, double value) {
    return Set(name, {EncodeReal(RoundTo(DType::kF32, value))});
  }
  // With this probability the field has a choice other than its default.
  Recipe& Vary(absl::string_view name, int percent);
  // For an op that declares its result's type or sizes.
  Recipe& Gives(Shape shape);

  // Adds the node in the dialect's way, and gives one of its results.
  NodeId Add(const NodeIds& operands);
  NodeId Add() { return Add({First()}); }
  // The same for node() as it stands.
  NodeId Try() { return SomePart(draft_, draft_.Add(node_)); }

 private:
  const Habits& habits_;
  Draft& draft_;
  Node node_;
  NodeId x_;
  Shape shape_;
};

// Whole generators, for Schema::generate. The first two vary the op's choices
// and real numbers.
NodeId GenerateAlone(Recipe& r);
NodeId GenerateAlongAxis(Recipe& r);
NodeId GenerateBroadcasting(Recipe& r);
NodeId GenerateConcatenation(Recipe& r);

// Replaces `x` by its elements in this rank: by a new parameter, or through the
// dialect's op `reshape`. False if that fails.
bool UseWithRank(Recipe& r, int rank, absl::string_view reshape);

// `x` and its partners, in any order, for an op that broadcasts them.
NodeIds BroadcastOperands(Recipe& r);
// A condition and two values to choose from. `x` is one of the three.
NodeIds SelectionOperands(Recipe& r);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_RECIPE_H_
