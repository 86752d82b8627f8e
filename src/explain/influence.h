// Finds the input elements that affect a wrong output element in only one of
// the two graphs.

#ifndef MISFOLD_EXPLAIN_INFLUENCE_H_
#define MISFOLD_EXPLAIN_INFLUENCE_H_

#include <vector>

#include "ir/graph.h"
#include "oracle/compare.h"

namespace misfold {

struct Influence {
  // Places among the inputs; `output` is the input's number.
  std::vector<ElementPlace> wrongly_read;
  std::vector<ElementPlace> wrongly_ignored;
};

// Follows each input element in turn through both graphs to `element`.
// Empty for large inputs.
Influence CompareInfluence(const Graph& original, const Graph& rewritten,
                           const Tensors& inputs, ElementPlace element);

}  // namespace misfold

#endif  // MISFOLD_EXPLAIN_INFLUENCE_H_
