// What an op that writes in place reads, where its operands share a storage.

#ifndef MISFOLD_DIALECTS_ATEN_OVERLAP_H_
#define MISFOLD_DIALECTS_ATEN_OVERLAP_H_

#include "dialects/aten/memory.h"

namespace misfold::aten {

// `call` is a node that read all its operands before it wrote any element, and
// `tensors` has the tensor for each operand. It writes to the first. Gives the
// node for the source of a copy, marked where the copy itself changes it first,
// or kNoNode if nothing is. Refuses any other op that could read what it wrote.
absl::StatusOr<NodeId> SpoiledSource(CallBuilder& builder, const Memory& memory,
                                     NodeId call,
                                     const std::vector<int>& tensors);

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_OVERLAP_H_
