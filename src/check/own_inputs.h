// Inputs that misfold makes up, where not every value will do.

#ifndef MISFOLD_CHECK_OWN_INPUTS_H_
#define MISFOLD_CHECK_OWN_INPUTS_H_

#include <vector>

#include "ir/graph.h"

namespace misfold {

// For a model whose sizes depend on its inputs. `start` is the part that has
// been read.
Tensors InputsThatDecideSizes(const Graph& start);

// The sets that the graph can take. An input that decided the sizes of a model
// keeps the value that it had then. Sets on which a loop goes on for long are
// dropped, but one set always stays.
std::vector<Tensors> SuitableInputs(const Graph& graph,
                                    std::vector<Tensors> sets);

}  // namespace misfold

#endif  // MISFOLD_CHECK_OWN_INPUTS_H_
