#include "gen/feedback.h"

#include "ir/traits.h"
#include "support/random.h"

namespace misfold {
namespace {

// A node by itself and the kinds of its operands, so that a change further up
// does not make it look new.
uint64_t LocalHash(const Graph& graph, const Node& node) {
  uint64_t hash = node.op->hash + static_cast<int>(node.shape.type);
  for (int64_t size : node.shape.dims) hash = hash * kGoldenRatio + size;
  for (const Ints& values : node.attributes) {
    for (int64_t value : values) hash = hash * kGoldenRatio + value;
  }
  for (NodeId operand : node.operands)
    hash = hash * kGoldenRatio + graph[operand].shape.element_count();
  return hash;
}

using Hashes = absl::InlinedVector<uint64_t, 16>;

Hashes LocalHashes(const Graph& graph) {
  Hashes hashes;
  for (const Node& node : graph.nodes) hashes.push_back(LocalHash(graph, node));
  return hashes;
}

}  // namespace

Features RewriteFeatures(const Graph& before, const Graph& after) {
  constexpr int kMostNodes = 64;
  constexpr size_t kMostGone = 3;
  if (before.size() > kMostNodes || after.size() > kMostNodes) return {};
  const Hashes old_hashes = LocalHashes(before);
  const Hashes new_hashes = LocalHashes(after);
  NodeIds gone;
  for (NodeId id = 0; id < before.size(); ++id) {
    if (IsOperation(before, id) &&
        !absl::c_linear_search(new_hashes, old_hashes[id]))
      gone.push_back(id);
  }
  if (gone.size() > kMostGone) return {};

  Features features;
  for (NodeId id : gone) {
    const Node& node = before[id];
    // An op that comes back with other operands has absorbed them.
    bool came_back = false;
    uint64_t came = 0;
    for (NodeId other = 0; other < after.size(); ++other) {
      if (!IsOperation(after, other) ||
          absl::c_linear_search(old_hashes, new_hashes[other]))
        continue;
      came |= uint64_t{1} << (after[other].op->hash % 64);
      came_back = came_back || after[other].op == node.op;
    }
    if (gone.size() == 1) features.push_back(Mix(node.op->hash, came));
    for (NodeId operand : node.operands) {
      if (!came_back || !absl::c_linear_search(gone, operand)) continue;
      const uint64_t pair = Mix(node.op->hash, before[operand].op->hash);
      // Only where the pair became fewer ops did they act on each other.
      if (gone.size() == 2 && std::popcount(came) == 1)
        features.push_back(Mix(pair, TraitMask(before[operand])));
    }
  }
  return features;
}

}  // namespace misfold
