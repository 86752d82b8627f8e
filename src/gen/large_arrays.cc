#include "gen/large_arrays.h"

#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

// Longer axes are rarer, since they take longer to judge.
int64_t EdgeSize(Random& random) {
  const int64_t edge = random.Percent(88)
                           ? random.Pick({8, 16, 16, 32, 32, 64, 128})
                           : random.Pick({256, 256, 1024, 1024, 4096, 4096,
                                          random.Percent(50) ? 32768 : 4096});
  return edge + random.Pick({-1, 0, 1, 1, 1, 3});
}

bool IsQuickToJudge(const Graph& graph) {
  return absl::c_all_of(graph.nodes, [](const Node& node) {
    constexpr size_t kMostParts = 16;
    return node.shape.element_count() <= kLargestGrownArray &&
           node.shape.parts.size() <= kMostParts;
  });
}

bool GrowOneAxis(Graph& graph, Random& random) {
  const NodeIds inputs = Parameters(graph);
  if (inputs.empty()) return false;
  const NodeId input = random.Pick(inputs);
  const Shape& shape = graph[input].shape;
  if (shape.is_tuple() || shape.rank() == 0) return false;
  const auto axis = static_cast<int>(
      random.Percent(50) ? shape.rank() - 1 : random.Below(shape.rank()));
  const int64_t old = shape.dims[axis];
  const int64_t size = EdgeSize(random);
  if (old == 0 || size <= old ||
      shape.element_count() / old * size > kLargestGrownArray)
    return false;
  const AxisLinks links(graph);
  Graph grown = graph;
  // An axis of one element beside longer ones is broadcast.
  if (!ResizeAxes(grown, links, links.GroupOf(input, axis),
                  [&](int64_t now) {
                    return now == 1 && old > 1 ? now : now + size - old;
                  }) ||
      !IsQuickToJudge(grown))
    return false;
  // A long constant would only make the graph slow to read.
  constexpr int64_t kLongestConstant = 256;
  for (NodeId id = 0; id < grown.size(); ++id) {
    if (grown[id].op->role == Role::kConstant &&
        grown[id].shape.element_count() > kLongestConstant)
      MakeParameter(*grown[id].op->table, grown, id);
  }
  graph = std::move(grown);
  return true;
}

}  // namespace

void GrowAxes(Graph& graph, Random& random) {
  if (HasControlFlow(graph)) return;
  constexpr int kAttempts = 3;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (GrowOneAxis(graph, random) && random.Percent(70)) return;
  }
}

}  // namespace misfold
