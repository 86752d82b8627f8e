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

// An op that keeps its operand's shape, and has no attribute or array to act
// with.
bool MayDoNothing(const Graph& graph, const Node& node) {
  const auto is_input_array = [&](NodeId id) {
    return ConstantBehind(graph, id) == nullptr && !graph[id].shape.is_scalar();
  };
  return !node.operands.empty() && TraitMask(node) == 0 &&
         node.shape.element_count() ==
             graph[node.operands[0]].shape.element_count() &&
         absl::c_count_if(node.operands, is_input_array) < 2;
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

  // Mutations of a larger graph would mostly miss its rewrite.
  constexpr int kMostOperations = 3;
  if (OperationCount(before) > kMostOperations || after.size() > kMostNodes)
    return {};
  const Hashes old_hashes = LocalHashes(before);
  const Hashes new_hashes = LocalHashes(after);
  NodeIds gone;
  for (NodeId id = 0; id < before.size(); ++id) {
    if (IsOperation(before, id) &&
        !absl::c_linear_search(new_hashes, old_hashes[id]))
      gone.push_back(id);
  }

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
    if (gone.size() == 1)
      features.push_back({node.op->hash, Mix(node.op->hash, came), false});
    for (NodeId operand : node.operands) {
      // A producer that does nothing would have gone by itself.
      if (gone.size() != 2 || !absl::c_linear_search(gone, operand) ||
          MayDoNothing(before, before[operand]) || MayDoNothing(before, node))
        continue;
      const uint64_t pair = Mix(node.op->hash, before[operand].op->hash);
      const bool absorbed = came_back && std::popcount(came) == 1;
      if (absorbed)
        features.push_back(
            {pair, Mix(Mix(pair, TraitMask(before[operand])), TraitMask(node)),
             true});
    }
  }
  return features;
}

}  // namespace misfold
