// The passes of the sample compiler. Each edits the graph in place, and returns
// whether it changed it, or a diagnostic for a graph that it cannot compile.

#ifndef MISFOLD_TARGETS_SAMPLE_PASSES_H_
#define MISFOLD_TARGETS_SAMPLE_PASSES_H_

#include "absl/status/statusor.h"
#include "ir/op.h"
#include "targets/sample/rules.h"

namespace misfold::sample {

// Stage `import`.
absl::StatusOr<bool> ExtractScalars(const Rules& rules, Graph& graph);
absl::StatusOr<bool> UseReciprocals(const Rules& rules, Graph& graph);

// Stage `lower`.
absl::StatusOr<bool> SelectInstructions(const Rules& rules, Graph& graph);
absl::StatusOr<bool> RemoveZeros(const Rules& rules, Graph& graph);
absl::StatusOr<bool> QuantizeScalars(const Rules& rules, Graph& graph);
absl::StatusOr<bool> FoldPads(const Rules& rules, Graph& graph);
absl::StatusOr<bool> CropsToSlices(const Rules& rules, Graph& graph);
absl::StatusOr<bool> RemoveNoOps(const Rules& rules, Graph& graph);

// Calls `rewrite` with each node in order; returns whether any call returned
// true.
template <typename Function>
bool RewriteEach(Graph& graph, Function rewrite) {
  bool changed = false;
  for (NodeId id = 0; id < graph.size(); ++id)
    changed = rewrite(id, graph[id]) || changed;
  return changed;
}

inline bool IsScalarOp(const Node& node) {
  return node.op->name == "scalar-op";
}

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_PASSES_H_
