#include "reduce/edit_key.h"

#include <numeric>

#include "ir/op.h"
#include "support/random.h"

namespace misfold {

uint64_t SumOfNeighbourhoods(const Graph& graph) {
  std::vector<uint64_t> hashes(graph.size());
  // Each round takes in operands that lie one step further away.
  constexpr int kRounds = 2;
  for (int round = 0; round < kRounds; ++round) {
    for (NodeId id = graph.size() - 1; id >= 0; --id) {
      const Node& node = graph[id];
      // Edits elsewhere renumber the parameters.
      hashes[id] = node.op->role == Role::kParameter
                       ? HashOfNode({.op = node.op,
                                     .shape = node.shape,
                                     .sharding = node.sharding},
                                    hashes)
                       : HashOfNode(node, hashes);
    }
  }
  return std::accumulate(hashes.begin(), hashes.end(),
                         Mix(graph.circumstances, graph.devices));
}

}  // namespace misfold
