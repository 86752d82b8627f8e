// Generated inputs for a graph that came with none.

#ifndef MISFOLD_INPUTS_OWN_INPUTS_H_
#define MISFOLD_INPUTS_OWN_INPUTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "ir/graph.h"
#include "support/random.h"

namespace misfold {

// The inputs that a command makes. They suit their use (inputs/input_uses.h).
absl::StatusOr<std::vector<Tensors>> OwnInputs(const Graph& graph);

// For a graph whose execution costs far more than its inputs, or that has large
// arrays.
std::vector<Tensors> InputsForCode(const Graph& graph, Random& random);

// Whether the graph or its inputs are so large that each set takes a while.
bool GetsFewInputs(const Graph& graph);

// Inputs for a model whose shapes depend on its input values. `start` is the
// part of the model that has been read so far.
Tensors InputsThatDecideSizes(const Graph& start);

// Filters `sets` to those that the graph can take. An input that decided the
// sizes of a model keeps the value that it had then. Sets on which a loop goes
// on for long are dropped, but one set always stays.
std::vector<Tensors> SuitableInputs(const Graph& graph,
                                    std::vector<Tensors> sets);

}  // namespace misfold

#endif  // MISFOLD_INPUTS_OWN_INPUTS_H_
