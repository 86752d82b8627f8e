// The entry to the oracle: judges what an optimizer made of a graph.

#ifndef MISFOLD_ORACLE_ORACLE_H_
#define MISFOLD_ORACLE_ORACLE_H_

#include "oracle/verdict.h"

namespace misfold {

// How much to spend on a verdict. Each includes those before it.
enum class Effort {
  // Enclosures, so a difference is a proof. If the given inputs leave the graph
  // undecided, or show only an `overflow` or a `float-special`, ordinary inputs
  // are tried too.
  kProof,
  // An estimate, if the enclosures are too wide.
  kEstimate,
  // For a wrong value in a large graph, the op at which the difference starts.
  kPlace
};

// `inputs` must hold at least one set.
Verdict Judge(const Graph& sent, const Answer& answer,
              absl::Span<const Tensors> inputs, Effort effort = Effort::kPlace);

// False if the graph is an error on these inputs, or all of its result is
// unspecified. A model is taken to be defined, since evaluating it takes long.
bool IsDefinedOn(const Graph& graph, const Tensors& inputs);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_ORACLE_H_
