// Reading and writing elements by index.

#ifndef MISFOLD_OPS_KIT_INDICES_H_
#define MISFOLD_OPS_KIT_INDICES_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// Indices into an axis of `size`, in s64. One that is out of range is
// unspecified. With `from_end`, -1 is the last.
Lowered CheckedIndices(Value indices, int64_t size, bool from_end = true);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_INDICES_H_
