// Mutations: small changes that move a graph across boundary cases and keep it
// valid.

#ifndef MISFOLD_GEN_MUTATOR_H_
#define MISFOLD_GEN_MUTATOR_H_

#include <optional>

#include "gen/generator.h"

namespace misfold {

// Nothing if no change that was tried gave a graph that `generator` admits.
std::optional<Graph> Mutate(Generator& generator, const Graph& graph,
                            Random& random);

// Feeds a result of `first` into `second`, in place of a parameter.
std::optional<Graph> Cross(const Generator& generator, const Graph& first,
                           const Graph& second, Random& random);

}  // namespace misfold

#endif  // MISFOLD_GEN_MUTATOR_H_
