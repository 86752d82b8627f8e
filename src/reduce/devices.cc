// Moves that take shardings and devices away.

#include "ir/dialect.h"
#include "ir/edit.h"
#include "ir/sharding.h"
#include "ops/shard_map.h"
#include "reduce/cut.h"
#include "reduce/moves.h"
#include "value/index.h"

namespace misfold {
namespace {

// One with as many axes as can be. Empty if the shardings follow no mesh.
Ints FinestMesh(const Graph& graph) {
  const std::vector<Ints> meshes = MeshesOf(graph.devices);
  const auto found =
      std::find_if(meshes.rbegin(), meshes.rend(),
                   [&](const Ints& mesh) { return FitsMesh(graph, mesh); });
  return found == meshes.rend() ? Ints() : *found;
}

// Axis k of `from` becomes axis k of `to`, which may have one position.
Sharding OnOtherMesh(const Node& node, const Ints& from, const MeshAxes& to,
                     int64_t devices) {
  const MeshAxes old = AxesOfMesh(from);
  Splits splits =
      SplitsOf(*node.sharding, node.shape.rank(), from).value_or(Splits());
  for (MeshAxes& axes : splits) {
    for (MeshAxis& axis : axes)
      axis = to[absl::c_find(old, axis) - old.begin()];
  }
  return ShardingFor(splits, devices);
}

bool UseSmallerMesh(const Graph& graph, const Ints& mesh, Offer offer) {
  for (size_t k = 0; k < mesh.size(); ++k) {
    for (const int64_t size : {1, 2}) {
      Ints smaller = mesh;
      smaller[k] = size;
      const int64_t devices = Product(smaller);
      if (size < mesh[k] && devices > 1 &&
          OfferEdited(graph, offer, [&](Graph& edited) {
            EditSharded(edited, [&](Node& node) {
              SetSharding(
                  node, OnOtherMesh(node, mesh, AxesOfMesh(smaller), devices));
            });
            edited.devices = static_cast<int>(devices);
            return true;
          }))
        return true;
    }
  }
  return false;
}

bool ShrinkSharding(const Graph& graph, NodeId id, const Ints& mesh,
                    Offer offer) {
  const auto offer_with = [&](absl::FunctionRef<void(Graph&)> edit) {
    return OfferEdited(graph, offer, [&](Graph& edited) {
      edit(edited);
      return true;
    });
  };
  const Node& node = graph[id];
  // A copy may only be there to hold the sharding.
  if (node.op->name == "copy" && offer_with([&](Graph& edited) {
        edited[node.operands[0]].sharding = node.sharding;
        ReplaceUses(edited, id, node.operands[0]);
      }))
    return true;
  if (offer_with([&](Graph& edited) { edited[id].sharding = nullptr; }) ||
      offer_with([&](Graph& edited) { SetSharding(edited[id], {}); }))
    return true;
  for (size_t k = 0; k < mesh.size(); ++k) {
    MeshAxes fewer = AxesOfMesh(mesh);
    fewer[k].size = 1;
    if (offer_with([&](Graph& edited) {
          SetSharding(edited[id],
                      OnOtherMesh(node, mesh, fewer, graph.devices));
        }))
      return true;
  }
  return false;
}

}  // namespace

bool UseFewerDevices(const Graph& graph, Offer offer) {
  if (graph.devices == 1 || HasShardMap(graph)) return false;
  return OfferEdited(graph, offer,
                     [](Graph& edited) {
                       EditSharded(edited,
                                   [](Node& node) { node.sharding = nullptr; });
                       edited.devices = 1;
                       edited.circumstances &= ~kWithGspmd;
                       return true;
                     }) ||
         UseSmallerMesh(graph, FinestMesh(graph), offer);
}

// An op may only be there to pass a sharding on to its neighbour.
bool PassShardingsOn(const Graph& graph, Offer offer) {
  if (graph.devices == 1) return false;
  std::vector<Sharding> shardings;
  ForEachSharded(graph, [&](const Node& node) {
    if (!node.sharding->is_replicated() &&
        !absl::c_linear_search(shardings, *node.sharding))
      shardings.push_back(*node.sharding);
  });
  const Cutter cutter(graph);
  for (NodeId id : cutter.operations()) {
    if (id == graph.root || graph[id].shape.is_tuple()) continue;
    for (const Sharding& sharding : shardings) {
      if (std::ssize(sharding.tiles) != graph[id].shape.rank()) continue;
      Graph sharded = graph;
      SetSharding(sharded[id], sharding);
      if (OfferEdited(sharded, offer,
                      [&](Graph& edited) {
                        edited.root = id;
                        return true;
                      }) ||
          OfferEdited(sharded, offer, [&](Graph& edited) {
            MakeParameter(*graph[id].op->table, edited, id, cutter.ValueOf(id));
            return true;
          }))
        return true;
    }
  }
  return false;
}

bool ShrinkShardings(const Graph& graph, Offer offer) {
  if (graph.devices == 1) return false;
  const Ints mesh = FinestMesh(graph);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (ShardingOf(graph[id]) != nullptr &&
        ShrinkSharding(graph, id, mesh, offer))
      return true;
  }
  return false;
}

}  // namespace misfold
