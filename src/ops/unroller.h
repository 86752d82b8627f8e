// Writes out what each device computes, with plain ops between the devices in
// the place of collectives.

#ifndef MISFOLD_OPS_UNROLLER_H_
#define MISFOLD_OPS_UNROLLER_H_

#include "ops/collectives.h"

namespace misfold {

// Devices share a node wherever they compute the same from the same nodes.
PerDevice Unroll(const Graph& body, absl::Span<const PerDevice> arguments,
                 int64_t devices, Builder& builder);

// An element of a tuple, without a new node if the tuple was just put together.
NodeId PartOfTuple(Builder& builder, NodeId tuple, int64_t index);

}  // namespace misfold

#endif  // MISFOLD_OPS_UNROLLER_H_
