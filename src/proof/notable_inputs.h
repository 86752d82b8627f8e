// Inputs for graphs that are too large to search term by term.

#ifndef MISFOLD_PROOF_NOTABLE_INPUTS_H_
#define MISFOLD_PROOF_NOTABLE_INPUTS_H_

#include "ir/graph.h"

namespace misfold::proof {

// Variants of `usual`: with indices of the few rows in which two tables differ;
// and, unless the graphs are whole models, with the scalars of both graphs, and
// with a small scale.
std::vector<Tensors> NotableInputs(const Graph& before, const Graph& after,
                                   const Tensors& usual);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_NOTABLE_INPUTS_H_
