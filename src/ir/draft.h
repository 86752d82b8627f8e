// A graph being generated, with the random choices that ops share. The choices
// favour boundary cases: size 1, zero, negative and cancelling amounts, neutral
// constants, and values used twice.

#ifndef MISFOLD_IR_DRAFT_H_
#define MISFOLD_IR_DRAFT_H_

#include <map>
#include <tuple>

#include "absl/functional/function_ref.h"
#include "ir/builder.h"
#include "support/random.h"

namespace misfold {

struct SearchProfile;

// Small computations, made once and shared between graphs.
class BodyCache {
 public:
  explicit BodyCache(const OpTable& ops) : ops_(ops) {}
  // As BinaryBody; `choice` is the op's first field, if it has one.
  Body Get(absl::string_view op, DType type, int64_t choice = 0);
  const OpTable& ops() const { return ops_; }

 private:
  const OpTable& ops_;
  std::map<std::tuple<const Op*, DType, int64_t>, Body> bodies_;
};

class Draft : public Builder {
 public:
  Draft(BodyCache& bodies, Random& random, TypeSet types, Graph start = {});

  Random& random() { return random_; }
  BodyCache& bodies() { return bodies_; }
  bool Percent(int percent) { return random_.Percent(percent); }

  // One of `allowed` that the user also allows, if there is one.
  std::optional<DType> Type(TypeSet allowed);
  int64_t Extent();
  Ints Dims(int rank);
  // Each axis with some chance, in order.
  Ints SomeAxes(int rank);
  // Often the identity.
  Ints Permutation(int rank);

  // Whether an op should pad, slice, stride or otherwise act along `axis`. Most
  // ops of a graph pick the same axis, so that their attributes interact.
  bool IsBusy(int axis, int rank);
  int FocusAxis(int rank) const { return rank - 1 - focus_ % rank; }
  // A small positive or negative number for an attribute such as padding. It is
  // often one that the graph already uses, or its negation, so that the two
  // cancel.
  int64_t Amount();
  // A stride or dilation.
  int64_t Step();

  // A node of the graph that `suits`, or kNoNode.
  NodeId Existing(absl::FunctionRef<bool(const Shape&)> suits);
  // The same with this probability, and otherwise kNoNode.
  NodeId MaybeExisting(int percent,
                       absl::FunctionRef<bool(const Shape&)> suits) {
    return Percent(percent) ? Existing(suits) : kNoNode;
  }
  // A value of this shape: one of the graph's, a parameter or a constant.
  NodeId Operand(const Shape& shape);
  // Makes the next call of Operand with this node's shape return `id`.
  void Offer(NodeId id) { offered_ = id; }
  // A constant, in any of the ways in which the dialect can hold one.
  NodeId Literal(Tensor value);
  // Like Operand, but always a new parameter or constant.
  NodeId Leaf(const Shape& shape);
  // A scalar for a padding value or an init value; usually zero.
  NodeId Filler(DType type);
  // Indices into an axis of size `bound`, in range or out of it.
  NodeId Indices(const Shape& shape, int64_t bound);
  DType IndexType() const { return index_type_; }

 private:
  const SearchProfile& profile() const;
  NodeId ConstantIndices(const Shape& shape, int64_t bound);
  NodeId Iota(const Shape& shape);

  BodyCache& bodies_;
  Random& random_;
  TypeSet types_;
  int focus_;
  int stray_percent_;
  DType index_type_ = DType::kS32;
  Ints amounts_;
  NodeId offered_ = kNoNode;
};

}  // namespace misfold

#endif  // MISFOLD_IR_DRAFT_H_
