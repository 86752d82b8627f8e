// Evaluates small graphs on several sets of inputs, and computes no value
// twice. A rewritten graph has most of its nodes in common with the original,
// and what depends on no input is the same for every set.

#ifndef MISFOLD_INTERP_SHARED_VALUES_H_
#define MISFOLD_INTERP_SHARED_VALUES_H_

#include <deque>
#include <functional>
#include <optional>

#include "interp/interpreter.h"

namespace misfold {

class SharedValues {
 public:
  // Overrides how a node is evaluated. If it returns nothing, the node's op
  // evaluates it as usual.
  using Kernel = std::function<std::optional<Tensor>(const Node&, Operands)>;

  // `sets` must outlive this object.
  SharedValues(absl::Span<const Tensors> sets, const Budget& budget,
               Allowances allowances = {}, Kernel kernel = nullptr);

  // The outputs for each set. `graph` must outlive this object. Values of a
  // large graph are not kept, unless there is a kernel.
  absl::StatusOr<std::vector<Tensors>> Evaluate(const Graph& graph);

 private:
  // The value of one node for each set.
  using Values = absl::InlinedVector<const Tensor*, 4>;

  bool IsWorthSharing(const Graph& graph) const;
  absl::StatusOr<std::vector<Values>> Arguments(const Graph& graph);
  // With `fingerprints`, values are looked up and remembered.
  absl::Status Run(const Graph& graph, absl::Span<const Values> arguments,
                   const uint64_t* fingerprints, Values& result);
  absl::Status Apply(const Node& node, absl::Span<const Values> operands,
                     Values& result);

  absl::Span<const Tensors> sets_;
  EvaluationOptions options_;
  Kernel kernel_;
  // One for each set, since each has the whole budget.
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
  std::deque<Tensor> tensors_;
  std::vector<Graph> lowered_;
  std::vector<std::pair<uint64_t, Values>> known_;
};

}  // namespace misfold

#endif  // MISFOLD_INTERP_SHARED_VALUES_H_
