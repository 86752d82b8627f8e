// Evaluates graphs on tensors of terms. Such a tensor has its usual shape, and
// each element holds a Symbol in place of a number. So an op that only moves
// elements evaluates as it always does.
//
// Where the specification allows several results, this takes the one that
// `eval` prints.

#ifndef MISFOLD_PROOF_SYMBOLIC_H_
#define MISFOLD_PROOF_SYMBOLIC_H_

#include "proof/scalar_ops.h"

namespace misfold::proof {

struct Symbol {
  TermId value;
  // The predicate under which the specification gives it a value.
  TermId defined = kTrue;
};
using Symbols = absl::InlinedVector<Symbol, 2>;

class SymbolicEvaluator final : public Evaluator {
 public:
  // `budget` limits the terms, and also the other work.
  SymbolicEvaluator(const OpTable& ops, Terms& terms, int64_t budget)
      : ops_(ops), terms_(terms), budget_(budget) {}

  // An array of new variables. They are numbered in the order of the calls.
  Tensor Variables(const Shape& shape);
  absl::StatusOr<Tensor> Literals(const Tensor& numbers);

  absl::StatusOr<Tensor> Call(const Graph& body,
                              absl::Span<const Tensor> arguments) override;
  absl::Status Spend(int64_t steps) override;
  absl::Status CountLoopTrip() override { return Spend(1); }
  void Contract(const ContractionSize& size, const MatrixIn& lhs,
                const MatrixIn& rhs, Tensor& result, int64_t start) override;

  Terms& terms() { return terms_; }
  Symbol At(const Tensor& tensor, int64_t offset);
  Symbols RowAt(Operands arrays, int64_t offset);
  static void Set(Tensor& tensor, int64_t offset, Symbol symbol);

  Symbol Apply(const ScalarOp& scalar, absl::Span<const Symbol> operands);
  Symbol Select(Symbol condition, Symbol if_true, Symbol if_false);
  Symbol OnlyWhere(TermId condition, Symbol x);
  // A body on scalars, with the arguments `first` and then `second`.
  absl::StatusOr<Symbols> CallOnScalars(const Graph& body, const Symbols& first,
                                        const Symbols& second = {});
  // Each element chosen by one condition. Tuples too.
  Tensor SelectAll(Symbol condition, const Tensor& if_true,
                   const Tensor& if_false);

 private:
  absl::StatusOr<Tensor> Evaluate(const Node& node, Operands in);

  const OpTable& ops_;
  Terms& terms_;
  const int64_t budget_;
  int64_t steps_ = 0;
  int64_t variables_ = 0;
};

// An op whose `evaluate` looks at numbers, written again for terms.
using SymbolicRule = absl::StatusOr<Tensor> (*)(const Node&, Operands,
                                                SymbolicEvaluator&);
// These give null for an op of another family.
SymbolicRule ElementwiseRule(const Op& op);
SymbolicRule ControlRule(const Op& op);
SymbolicRule FoldingRule(const Op& op);
SymbolicRule IndexingRule(const Op& op);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_SYMBOLIC_H_
