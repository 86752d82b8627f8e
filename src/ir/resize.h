// Changes to sizes, ranks and types that are propagated through a whole graph.
// Each returns false, and leaves the graph unusable, if no valid graph results.

#ifndef MISFOLD_IR_RESIZE_H_
#define MISFOLD_IR_RESIZE_H_

#include "ir/axes.h"

namespace misfold {

// After an edit of attributes or operands: infers every shape again, and
// resizes parameters and constants where that restores agreement.
bool Mend(Graph& graph);

// Replaces each declared size n along the axes of `group` by resize(n). `links`
// must come from a graph of the same structure.
bool ResizeAxes(Graph& graph, const AxisLinks& links, int group,
                absl::FunctionRef<int64_t(int64_t)> resize);

// The same for every size that the graph declares, whatever its axis.
bool ResizeAll(Graph& graph, absl::FunctionRef<int64_t(int64_t)> resize);

// Removes a group of axes from every tensor that has it.
bool DropAxes(Graph& graph, const AxisLinks& links, int group);

// Replaces one element type by another, in bodies and literals too.
bool ChangeType(Graph& graph, DType from, DType to);

}  // namespace misfold

#endif  // MISFOLD_IR_RESIZE_H_
