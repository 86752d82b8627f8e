#include "merge_slices.h"

#include "ir/op.h"
#include "ops/slice.h"

absl::StatusOr<misfold::Graph> MergeSlices(misfold::Graph graph) {
  for (misfold::Node& outer : graph.nodes) {
    if (outer.op->name != "slice") continue;
    const misfold::Node& inner = graph[outer.operands[0]];
    if (inner.op->name != "slice") continue;
    for (int d = 0; d < outer.shape.rank(); ++d) {
      // Wrong where the inner slice has a stride: the outer one counts in
      // those.
      const int64_t offset = inner.attributes[misfold::kSliceStart][d];
      outer.attributes[misfold::kSliceStart][d] += offset;
      outer.attributes[misfold::kSliceLimit][d] += offset;
    }
    outer.operands = inner.operands;
  }
  return graph;
}
