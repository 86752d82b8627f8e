// The eager interpreter: the reference that every optimizer is judged by.

#ifndef MISFOLD_INTERP_INTERPRETER_H_
#define MISFOLD_INTERP_INTERPRETER_H_

#include <functional>

#include "ir/builder.h"
#include "value/limits.h"

namespace misfold {

// The outputs of a verified graph.
absl::StatusOr<Tensors> Evaluate(const Graph& graph, const Tensors& inputs,
                                 Budget budget = {});

// The outputs for each set of inputs. Ops that need lowering are lowered only
// once. The enclosures also hold what `allowances` permit.
absl::StatusOr<std::vector<Tensors>> EvaluateOnEach(
    const Graph& graph, absl::Span<const Tensors> sets, Budget budget = {},
    const Allowances& allowances = {});

// How to evaluate a graph.
struct EvaluationOptions {
  Budget budget;
  Allowances allowances;
  Numerics numerics = Numerics::kEnclosures;
  // For kRandomRounding: which of the runs this is.
  int run = 0;
  // For kEnclosures: takes the operands of elementwise ops to be a few
  // roundings off, even if they are exact (interp/approximations.h).
  bool rounds_again = false;
  // For kEnclosures: marks for the zeros that a convolution pads with, if one
  // of its weights is not finite.
  uint8_t padding_marks = 0;
  // Sees the value of each node that is no parameter. It may replace the value,
  // or stop the evaluation with an error.
  std::function<absl::Status(NodeId, Tensor&)> watch;
  // Whether `watch` also sees the nodes of bodies, such as a loop's.
  bool watches_bodies = false;
};

absl::StatusOr<Tensors> EvaluateWith(const Graph& graph, const Tensors& inputs,
                                     const EvaluationOptions& options);

// The value of every node that the root depends on.
absl::StatusOr<std::vector<Tensor>> EvaluateEveryNode(const Graph& graph,
                                                      const Tensors& inputs,
                                                      Budget budget = {});

// One node that is no parameter.
absl::StatusOr<Tensor> EvaluateNode(const Node& node, Operands operands);

// Groups flat inputs into one argument for each parameter.
absl::StatusOr<std::vector<Tensor>> BindArguments(const Graph& graph,
                                                  const Tensors& inputs);

// Refuses a graph that would hold too many elements at once.
absl::Status CheckMemory(const Graph& graph, const Budget& budget = {});

}  // namespace misfold

#endif  // MISFOLD_INTERP_INTERPRETER_H_
