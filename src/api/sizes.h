// Chooses the sizes at which a model with open dimensions is judged.

#ifndef MISFOLD_API_SIZES_H_
#define MISFOLD_API_SIZES_H_

#include <vector>

#include "cases/case_file.h"

namespace misfold {

using Levels = decltype(Binding::levels);

// Returns at least one choice of sizes, for a case whose files leave some open.
// The first has ordinary sizes that all differ. A small model also gets equal
// sizes, 1, 0 and sizes around its own constants. A large model gets just one
// more choice. Sizes at which the model is invalid, or all its outputs are
// empty, are left out. Each choice has `levels`.
absl::StatusOr<std::vector<Binding>> ChooseBindings(const UnboundCase& unbound,
                                                    Levels levels = {});

// Whether the reader gave `graph` a value of its own choice for an input that
// decides a shape. It may contradict the shapes that the model declares.
bool HasMadeUpShapeInput(const UnboundCase& unbound, const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_API_SIZES_H_
