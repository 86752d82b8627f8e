// The ops by which devices exchange arrays. They have a meaning only in the
// body of a shard-map (ops/shard_map.h).

#ifndef MISFOLD_OPS_COLLECTIVES_H_
#define MISFOLD_OPS_COLLECTIVES_H_

#include "ir/builder.h"

namespace misfold {

enum CollectiveField {
  // The groups of devices, one after the other, or empty for a group of all. In
  // a collective-permute, each group is a source and its target.
  kGroupMembers,
  kGroupSize,
  // With no channel, the groups are of replicas, of which there is just one.
  kChannel,
  kUsesDeviceIds,
  // The axis that is gathered, scattered or split.
  kCollectiveAxis,
  // Of an all-to-all, if it is not that axis.
  kJoinedAxis
};

// A node for each device.
using PerDevice = NodeIds;

inline constexpr absl::string_view kPartitionId = "partition-id";

// partition-id is none.
bool IsCollective(const Op& op);

// Gives what each device gets from the collective `node`.
PerDevice Exchange(const Node& node, absl::Span<const PerDevice> operands,
                   Builder& builder);

NodeId AddSlice(Builder& builder, NodeId x, const Ints& starts,
                const Ints& sizes);
NodeId AddConcatenation(Builder& builder, const NodeIds& parts, int64_t axis);

}  // namespace misfold

#endif  // MISFOLD_OPS_COLLECTIVES_H_
