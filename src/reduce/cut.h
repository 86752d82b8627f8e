// Cuts subgraphs out of a graph whose inputs are bound (ir/edit.h).

#ifndef MISFOLD_REDUCE_CUT_H_
#define MISFOLD_REDUCE_CUT_H_

#include <optional>
#include <vector>

#include "ir/graph.h"

namespace misfold {

class Cutter {
 public:
  explicit Cutter(const Graph& graph);

  // The nodes that IsOperation holds for.
  const std::vector<NodeId>& operations() const { return operations_; }
  // The node's value on the bound inputs; no value if the graph could not be
  // evaluated.
  Tensor ValueOf(NodeId id) const {
    return values_.empty() ? Tensor() : values_[id].Plain();
  }

  // The graph of just these operations. What they read from the others becomes
  // parameters with the values that it had, and what the others read from them
  // becomes outputs. Nothing if no operation is kept.
  std::optional<Graph> Keep(absl::Span<const NodeId> kept) const;
  std::optional<Graph> Drop(absl::Span<const NodeId> dropped) const;

 private:
  const Graph& graph_;
  std::vector<NodeId> operations_;
  std::vector<Tensor> values_;
};

}  // namespace misfold

#endif  // MISFOLD_REDUCE_CUT_H_
