// Reads a graph that a converter made of a graph of another dialect.

#ifndef MISFOLD_DIALECTS_CONVERTED_H_
#define MISFOLD_DIALECTS_CONVERTED_H_

#include "ir/dialect.h"

namespace misfold {

// The result has the parameters of `original`, and its outputs in their order.
// Both are matched by name, and those that are left by their order.
absl::StatusOr<Graph> ReadConverted(const Dialect& dialect, GraphBytes file,
                                    const Graph& original);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_CONVERTED_H_
