// The error of a rewritten graph, tensor by tensor.

#ifndef MISFOLD_API_LAYERS_H_
#define MISFOLD_API_LAYERS_H_

#include "findings/check_result.h"

namespace misfold {

// Evaluates both graphs in f64, and gives a row for each op of `original` that
// depends on an input. Its partner in `rewritten` is found by value, not by
// name: two tensors are partners if each is the other's nearest.
absl::StatusOr<std::vector<LayerError>> CompareLayers(const Graph& original,
                                                      const Graph& rewritten,
                                                      const Tensors& inputs);

}  // namespace misfold

#endif  // MISFOLD_API_LAYERS_H_
