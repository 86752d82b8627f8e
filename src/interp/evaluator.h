// The steps of evaluation that the files of this folder share.

#ifndef MISFOLD_INTERP_EVALUATOR_H_
#define MISFOLD_INTERP_EVALUATOR_H_

#include "interp/interpreter.h"

namespace misfold {

// The evaluator uses the budget of `options`, which must outlive it.
std::unique_ptr<Evaluator> MakeEvaluator(const EvaluationOptions& options);

// Evaluates an op that has `evaluate`, within the budget and the memory.
absl::StatusOr<Tensor> ApplyCoreOp(const Node& node, Operands operands,
                                   Evaluator& evaluator);

// An op that has `lower`, as a graph that takes its operands.
absl::StatusOr<Graph> LowerNode(const Node& node, Operands operands,
                                const Allowances& allowances);

}  // namespace misfold

#endif  // MISFOLD_INTERP_EVALUATOR_H_
