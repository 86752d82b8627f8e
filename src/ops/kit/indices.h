// Reading and writing elements by index.

#ifndef MISFOLD_OPS_KIT_INDICES_H_
#define MISFOLD_OPS_KIT_INDICES_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// Indices into an axis of `size`, in s64. One that is out of range is
// unspecified. With `from_end`, -1 is the last.
Value CheckedIndices(Value indices, int64_t size, bool from_end = true);

// Each index picks along `axis`, and stays at its own place along the other
// axes. The result has the sizes of `indices`.
Lowered GatheredElements(Value x, Value indices, int64_t axis);
// The last axis of `indices` holds coordinates, which pick slices of `x`. The
// first `batch_axes` axes of both run together.
Lowered GatheredSlices(Value x, Value indices, int64_t batch_axes);

// These write `updates` where the two above would read. `op` is the core op
// that combines an old element with its update; if it is empty, the update
// replaces it. Updates of one element may come in any order.
Lowered ScatteredElements(Value x, Value indices, Value updates, int64_t axis,
                          absl::string_view op);
Lowered ScatteredSlices(Value x, Value indices, Value updates,
                        absl::string_view op);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_INDICES_H_
