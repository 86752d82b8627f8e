// The op shard-map runs its body on every device, with that device's shards of
// the operands, and puts the results together. It holds JAX's shard_map, and
// what a partitioner makes of a whole graph.

#ifndef MISFOLD_OPS_SHARD_MAP_H_
#define MISFOLD_OPS_SHARD_MAP_H_

#include "ir/builder.h"
#include "ir/sharding.h"

namespace misfold {

inline constexpr absl::string_view kShardMap = "shard-map";

enum ShardMapField {
  kMapDevices,
  kInShardings,
  kOutShardings,
  // Devices that hold the same tile of a result must agree. This says whose
  // value is taken: see OtherReplicas.
  kMapReplica
};

bool HasShardMap(const Graph& graph);
// An op that needs other devices, and is in no shard-map. Null if there is
// none.
const Node* LooseCollective(const Graph& graph);

// The graph on whole arrays that runs `per_device`. Shapes that the devices pad
// are taken from `original`, which may be null.
absl::StatusOr<Graph> OnWholeArrays(Graph per_device,
                                    const std::vector<Sharding>& inputs,
                                    const std::vector<Sharding>& outputs,
                                    const Graph* original);

// Copies of the graph that take their results from other devices, as long as
// those may have other values.
std::vector<Graph> OtherReplicas(const Graph& graph);

// Puts a copy of its body for each device in the place of each shard-map that
// is in no other body.
absl::StatusOr<Graph> WithDevicesUnrolled(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_OPS_SHARD_MAP_H_
