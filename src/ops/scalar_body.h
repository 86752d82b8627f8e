// A called computation on scalars, as reductions, scatters and sorts use it.

#ifndef MISFOLD_OPS_SCALAR_BODY_H_
#define MISFOLD_OPS_SCALAR_BODY_H_

#include "ops/common.h"
#include "value/order.h"

namespace misfold {

// One element of each array of a variadic op.
using Row = absl::InlinedVector<Element, 2>;

Row RowAt(Operands arrays, int64_t offset);

class ScalarBody {
 public:
  ScalarBody(const Graph& body, Evaluator& evaluator);

  // On failure gives zeros, and status() says why.
  Row Call(absl::Span<const Element> arguments);
  Row Combine(const Row& a, const Row& b);

  // The body's one op, if it is commutative and associative; else null.
  const Op* monoid() const { return monoid_; }
  DType type(size_t parameter) const { return types_[parameter]; }
  const absl::Status& status() const { return status_; }

  // Whether `init` acts as an identity here, so that applying it once or
  // several times gives the same `result`.
  bool Absorbs(const Row& result, const Row& init);

  // Folds rows into `init`. What depends on the order, or on how often init is
  // applied, is unspecified.
  Row Fold(const Row& init, Operands arrays, absl::Span<const int64_t> offsets);

  struct Update {
    Row row;
    bool may_be_dropped = false;
  };
  // Combines `start` with each update in turn, as a scatter does. The printed
  // value is that of the given order, and the enclosure covers every other
  // order.
  Row ApplyInAnyOrder(const Row& start, std::vector<Update> updates);

 private:
  Row Apply(const Row& start, absl::Span<const Update> updates);
  Row CallPlain(absl::Span<const Element> arguments) const;

  const Graph& body_;
  Evaluator& evaluator_;
  absl::InlinedVector<DType, 4> types_;
  const Op* monoid_ = nullptr;
  // Whether it has only scalar ops of two operands, and so needs no tensors.
  bool is_plain_ = false;
  absl::Status status_;
};

// Checks that `body` combines two rows of scalars with the types of `arrays`.
absl::Status CheckCombiner(const Graph& body, OperandShapes arrays);

// A commutative and associative op for `type`.
const Op& GenerateMonoid(Draft& draft, DType type);
// A body that applies one op to each of several types.
Body PairwiseBody(Draft& draft, absl::Span<const Op* const> ops,
                  absl::Span<const DType> types);

// The comparator of a sort of arrays of these types. It compares the first.
Body OrderingBody(const OpTable& ops, absl::Span<const DType> types,
                  Direction direction, bool is_total = false);

// The computation (old, update) -> update on scalars of `type`.
Body OverwritingBody(const OpTable& ops, DType type);

}  // namespace misfold

#endif  // MISFOLD_OPS_SCALAR_BODY_H_
