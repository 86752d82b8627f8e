#include "gen/shardings.h"

#include "ir/dialect.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ir/sharding.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

// JAX uses Shardy unless it is told otherwise.
constexpr int kGspmdPercent = 10;

// A mesh of one axis has all prime factors on one axis of an array.
Splits RandomSplits(int rank, MeshAxes mesh, Random& random) {
  Splits splits(rank);
  if (random.Percent(55)) {
    splits[random.Below(rank)] = std::move(mesh);
    return splits;
  }
  random.Shuffle(mesh);
  for (const MeshAxis& axis : mesh) {
    if (random.Percent(70)) splits[random.Below(rank)].push_back(axis);
  }
  return splits;
}

// Generated axes are short, so most shards would have a single element.
void LengthenAnAxis(Graph& graph, int devices, Random& random) {
  const NodeIds inputs = Parameters(graph);
  if (inputs.empty() || HasControlFlow(graph)) return;
  const NodeId input = random.Pick(inputs);
  const Shape& shape = graph[input].shape;
  if (shape.is_tuple() || shape.rank() == 0) return;
  const auto axis = static_cast<int>(random.Below(shape.rank()));
  const int64_t old = shape.dims[axis];
  const int64_t size =
      devices * random.Pick({1, 2, 2, 3}) + random.Pick({0, 0, 0, -1, 1});
  const AxisLinks links(graph);
  Graph grown = graph;
  constexpr int64_t kMostElements = 1500;
  if (old > 0 && size > old &&
      ResizeAxes(grown, links, links.GroupOf(input, axis),
                 [&](int64_t now) {
                   return now == 1 && old > 1 ? now : now + size - old;
                 }) &&
      ElementCount(grown) <= kMostElements)
    graph = std::move(grown);
}

// The value is first sharded as it was, and then as its users get it.
void AddReshard(Graph& graph, NodeId id) {
  const Node copy = {.op = graph[id].op->table->Find("copy"),
                     .shape = graph[id].shape,
                     .operands = {id}};
  for (Node& node : graph.nodes) {
    for (NodeId& operand : node.operands) operand += operand >= id ? 1 : 0;
  }
  graph.nodes.insert(graph.nodes.begin() + id + 1, copy);
  graph.root += graph.root >= id ? 1 : 0;
}

bool IsShardable(const Node& node) {
  return !node.shape.is_tuple() && node.shape.rank() > 0;
}

}  // namespace

bool AddShardings(Graph& graph, int devices, Random& random) {
  ForgetNames(graph);
  if (random.Percent(60)) LengthenAnAxis(graph, devices, random);
  if (const auto id = static_cast<NodeId>(random.Below(graph.size()));
      random.Percent(12) && IsShardable(graph[id]))
    AddReshard(graph, id);
  const MeshAxes mesh = AxesOfMesh(PrimeFactors(devices));
  const int percent = random.Pick({30, 70, 100});
  const NodeIds outputs = Outputs(graph);
  bool splits = false;
  for (NodeId id = 0; id < graph.size(); ++id) {
    Node& node = graph[id];
    const bool is_end =
        node.op->role == Role::kParameter || absl::c_linear_search(outputs, id);
    if (!IsShardable(node) ||
        (node.op->name != "copy" && !random.Percent(is_end ? 80 : percent)))
      continue;
    // An op has its own code for a result that is split as its operand is.
    const Node* operand =
        node.operands.empty() ? nullptr : &graph[node.operands[0]];
    if (operand != nullptr && ShardingOf(*operand) != nullptr &&
        operand->shape.rank() == node.shape.rank() && node.op->name != "copy" &&
        random.Percent(55)) {
      node.sharding = operand->sharding;
      continue;
    }
    SetSharding(node,
                random.Percent(12)
                    ? Sharding()
                    : ShardingFor(RandomSplits(node.shape.rank(), mesh, random),
                                  devices));
    splits = splits || !node.sharding->is_replicated();
  }
  graph.devices = devices;
  if (random.Percent(kGspmdPercent)) graph.circumstances |= kWithGspmd;
  return splits;
}

}  // namespace misfold
