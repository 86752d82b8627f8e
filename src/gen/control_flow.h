// Generates and mutates the bodies of loops, branches and calls.

#ifndef MISFOLD_GEN_CONTROL_FLOW_H_
#define MISFOLD_GEN_CONTROL_FLOW_H_

#include "gen/generator.h"

namespace misfold {

// Puts a few generated ops in place of each hole (ops/bodies.h).
void FillHoles(const Generator& generator, Graph& graph, Random& random);

// Applies `mutate` to one body, as if that were a graph of its own. Returns
// whether the graph is valid.
bool MutateABody(Graph& graph, Random& random,
                 absl::FunctionRef<bool(Graph&)> mutate);

// Whether its bodies are small, and its loops end soon on any inputs.
bool HasModestControlFlow(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_GEN_CONTROL_FLOW_H_
