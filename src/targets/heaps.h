// The allocators that a worker runs with. A poisoned heap makes a read of stray
// memory give the same numbers each time, and is slow.

#ifndef MISFOLD_TARGETS_HEAPS_H_
#define MISFOLD_TARGETS_HEAPS_H_

#include "support/process.h"
#include "targets/target.h"

namespace misfold {

// A variable for `env`, as NAME=VALUE.
inline constexpr absl::string_view kPoisonedHeap =
    "GLIBC_TUNABLES=glibc.malloc.perturb=188:glibc.malloc.tcache_count=0";

// The variables that give a worker the allocator of this program. None if that
// is the system's, or if the user preloads a library, such as a sanitizer's.
Arguments FastHeap();

using TargetStarter =
    std::function<absl::StatusOr<std::unique_ptr<Target>>(const StopCheck&)>;

// A graph that comes alone goes to `confirming`. Batches go to a second copy of
// the target, which the first batch starts.
std::unique_ptr<Target> WithCopyForBatches(std::unique_ptr<Target> confirming,
                                           TargetStarter start, StopCheck stop);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_HEAPS_H_
