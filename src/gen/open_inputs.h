// Inputs with open sizes or with a default, in generated graphs and near
// misses.

#ifndef MISFOLD_GEN_OPEN_INPUTS_H_
#define MISFOLD_GEN_OPEN_INPUTS_H_

#include "gen/near_misses.h"
#include "support/random.h"

namespace misfold {

// Now and then leaves sizes of the inputs open, or makes a constant a default.
void MaybeOpenInputs(Graph& graph, Random& random);

void AddOpenInputChanges(const Graph& graph, std::vector<Change>& changes);

}  // namespace misfold

#endif  // MISFOLD_GEN_OPEN_INPUTS_H_
