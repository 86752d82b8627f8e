#include "reduce/cost.h"

#include "dialects/list.h"
#include "ir/sharding.h"
#include "ir/traits.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

enum CostPart {
  kOperations,
  kComposites,
  kOutputs,
  kTraits,
  kNodes,
  kAxesCount,
  kElements,
  kOpRank,
  kTypeRank,
  kDistance,
  kConstants
};

int64_t OpRank(const Op& op, const SearchProfile& profile) {
  if (!op.plainer.empty())
    return 2 + OpRank(*op.table->Find(op.plainer), profile);
  if (op.name == profile.identity ||
      (op.role != Role::kOperation && op.role != Role::kBroadcast))
    return 0;
  if (op.dialect.empty() || op.name == profile.placeholder) return 2;
  return op.name == profile.reshape ? 3 : 4;
}

void AddAttributeCost(const Node& node, Cost& cost) {
  for (size_t f = 0; f < node.attributes.size(); ++f) {
    const Field& field = node.op->fields[f];
    const Ints& values = node.attributes[f];
    if (field.kind == FieldKind::kAxes)
      cost[kDistance] +=
          std::ssize(values) + (absl::c_is_sorted(values) ? 0 : 1);
    for (int64_t entry : values) {
      if (field.kind == FieldKind::kSize) cost[kDistance] += std::abs(entry);
      if (!HasNeutralValue(field) || entry == NeutralEntry(field)) continue;
      ++cost[kTraits];
      cost[kDistance] +=
          ValueCost(field.kind == FieldKind::kReal
                        ? DecodeReal(entry)
                        : static_cast<double>(entry - field.neutral));
    }
  }
}

// The scalars of a reduction's or a sort's body follow the node's types.
void AddCost(const Graph& graph, bool counts_arrays, Cost& cost) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    cost[kOperations] += IsOperation(graph, id) ? 1 : 0;
    cost[kComposites] += node.op->lower != nullptr ? 1 : 0;
    cost[kOpRank] += OpRank(*node.op, DialectOf(graph).search);
    ++cost[kNodes];
    AddAttributeCost(node, cost);
    if (const Sharding* sharding = ShardingOf(node))
      cost[kTraits] += Product(sharding->tiles);
    for (const Body& body : node.bodies) {
      AddCost(*body, IsControlFlow(node), cost);
    }
    if (node.shape.is_tuple() || !counts_arrays) continue;
    cost[kAxesCount] += node.shape.rank();
    // An empty array is a boundary of its own, and no smaller than a small one.
    for (int64_t size : node.shape.dims) cost[kElements] += size == 0 ? 100 : 0;
    cost[kElements] += node.shape.element_count();
    cost[kTypeRank] +=
        absl::c_find(kElementTypes, node.shape.type) - kElementTypes.begin();
    // Arrays read best as inputs, and scalars as the constants 0 and 1.
    if (node.op->role == Role::kParameter && node.shape.is_scalar())
      cost[kConstants] += ValueCost(1) + 1;
    if (node.op->role != Role::kConstant) continue;
    for (int64_t i = 0; i < node.literal.size(); ++i)
      cost[kConstants] +=
          ValueCost(node.literal.At(i).number(node.shape.type)) +
          (node.shape.is_scalar() ? 0 : 1);
  }
}

}  // namespace

int64_t ValueCost(double value) {
  constexpr int64_t kWorst = 1 << 20;
  if (!std::isfinite(value)) return kWorst;
  const double size = std::abs(value);
  const int64_t sign = std::signbit(value) ? 1 : 0;
  if (size == std::trunc(size) && size <= 1000)
    return 2 * static_cast<int64_t>(size) + sign;
  const Element element = Element::Real(size);
  return 4000 +
         2 * (std::abs(std::ilogb(size)) +
              64 * (std::ilogb(size) - element.grain)) +
         sign;
}

bool HasNoMoreOps(const Cost& a, const Cost& b) {
  return a[kOperations] <= b[kOperations] && a[kComposites] <= b[kComposites];
}

Cost CostOf(const Graph& graph) {
  Cost cost = {};
  AddCost(graph, /*counts_arrays=*/true, cost);
  cost[kTraits] += std::popcount(graph.circumstances) + graph.devices - 1;
  cost[kOutputs] = std::ssize(graph.result_shape().Leaves());
  return cost;
}

}  // namespace misfold
