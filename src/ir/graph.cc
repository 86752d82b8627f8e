#include "ir/graph.h"

#include <array>
#include <cstring>

#include "ir/op.h"
#include "ir/sharding.h"
#include "support/random.h"

namespace misfold {
namespace {

uint64_t HashInts(uint64_t hash, const Ints& values) {
  for (int64_t value : values) hash = hash * kGoldenRatio + value;
  return Mix(hash, values.size());
}

// Four chains of words, which a processor works on side by side.
uint64_t HashBytes(uint64_t hash, absl::string_view bytes) {
  std::array<uint64_t, 4> lanes = {};
  std::array<uint64_t, 4> words = {};
  for (; bytes.size() >= sizeof(words); bytes.remove_prefix(sizeof(words))) {
    std::memcpy(words.data(), bytes.data(), sizeof(words));
    for (size_t k = 0; k < lanes.size(); ++k) {
      const uint64_t product = (lanes[k] ^ words[k]) * kGoldenRatio;
      lanes[k] = product ^ (product >> 29);
    }
  }
  for (uint64_t lane : lanes) hash = Mix(hash, lane);
  return Mix(hash, StableHash(bytes));
}

uint64_t HashTensor(uint64_t hash, const Tensor& tensor) {
  if (tensor.size() >= kPackedFrom)
    return tensor.is_packed() && tensor.packed()->type() == tensor.type()
               ? HashBytes(hash, tensor.packed()->bytes())
               : HashBytes(hash, tensor.ToBytes());
  for (const Tensor& part : tensor.parts()) hash = HashTensor(hash, part);
  for (int64_t i = 0; i < tensor.size(); ++i)
    hash = Mix(hash, tensor.At(i).bits);
  return hash;
}

}  // namespace

NodeIds Parameters(const Graph& graph) {
  NodeIds parameters;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (graph[id].op->role != Role::kParameter) continue;
    const auto number = static_cast<size_t>(graph[id].attribute(0));
    if (number >= parameters.size()) parameters.resize(number + 1, kNoNode);
    parameters[number] = id;
  }
  return parameters;
}

std::vector<Shape> InputShapes(const Graph& graph) {
  std::vector<Shape> shapes;
  for (NodeId id : Parameters(graph)) {
    for (Shape& leaf : graph[id].shape.Leaves())
      shapes.push_back(std::move(leaf));
  }
  return shapes;
}

NodeIds Outputs(const Graph& graph) {
  const Node& root = graph[graph.root];
  return root.op->role == Role::kTuple ? root.operands : NodeIds{graph.root};
}

std::vector<bool> LiveNodes(const Graph& graph) {
  std::vector<bool> live(graph.size());
  live[graph.root] = true;
  for (NodeId id = graph.root; id >= 0; --id) {
    if (!live[id]) continue;
    for (NodeId operand : graph[id].operands) live[operand] = true;
  }
  return live;
}

const Tensor* ConstantBehind(const Graph& graph, NodeId id) {
  while (graph[id].op->role == Role::kBroadcast) id = graph[id].operands[0];
  return graph[id].op->role == Role::kConstant ? &graph[id].literal : nullptr;
}

bool IsOperation(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.op->role == Role::kBroadcast) {
    const NodeId source = node.operands[0];
    return node.shape.is_scalar() || !graph[source].shape.is_scalar() ||
           IsOperation(graph, source);
  }
  return node.op->role == Role::kOperation;
}

TypeSet TypesIn(const Graph& graph) {
  TypeSet types = 0;
  for (const Node& node : graph.nodes) {
    if (!node.shape.is_tuple()) types |= Only(node.shape.type);
    for (const Body& body : node.bodies) types |= TypesIn(*body);
  }
  return types;
}

bool HasLargeArray(const Graph& graph) {
  constexpr int64_t kLargeArray = 2000;
  return absl::c_any_of(graph.nodes, [](const Node& node) {
    return node.shape.element_count() > kLargeArray;
  });
}

bool IsModelSized(const Graph& graph) {
  constexpr int64_t kManyElements = 1 << 17;
  constexpr int kFewOps = 16;
  return ElementCount(graph) >= kManyElements &&
         OperationCount(graph) > kFewOps;
}

int64_t ElementCount(const Graph& graph) {
  int64_t elements = 0;
  for (const Node& node : graph.nodes) elements += node.shape.element_count();
  return elements;
}

int OperationCount(const Graph& graph) {
  int count = 0;
  for (NodeId id = 0; id < graph.size(); ++id)
    count += IsOperation(graph, id) ? 1 : 0;
  return count;
}

uint64_t HashOfNode(const Node& node, absl::Span<const uint64_t> hashes) {
  uint64_t hash = HashInts(node.op->hash + static_cast<int>(node.shape.type),
                           node.shape.dims);
  for (const Ints& values : node.attributes) hash = HashInts(hash, values);
  for (NodeId operand : node.operands) hash = Mix(hash, hashes[operand]);
  for (const Body& body : node.bodies) hash = Mix(hash, Fingerprint(*body));
  if (node.sharding != nullptr && ShardingOf(node) != nullptr)
    hash =
        HashInts(HashInts(hash, node.sharding->tiles), node.sharding->tile_of);
  return node.op->role == Role::kConstant ? HashTensor(hash, node.literal)
                                          : hash;
}

std::vector<uint64_t> NodeFingerprints(const Graph& graph) {
  std::vector<uint64_t> hashes;
  hashes.reserve(graph.size());
  for (const Node& node : graph.nodes)
    hashes.push_back(HashOfNode(node, hashes));
  return hashes;
}

uint64_t Fingerprint(const Graph& graph) {
  return NodeFingerprints(graph)[graph.root] + graph.circumstances +
         (graph.devices - 1) * kGoldenRatio;
}

bool IsAsRead(const Graph& graph) {
  return graph.original != nullptr &&
         graph.original->fingerprint == Fingerprint(graph);
}

}  // namespace misfold
