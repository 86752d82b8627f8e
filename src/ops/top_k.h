#ifndef MISFOLD_OPS_TOP_K_H_
#define MISFOLD_OPS_TOP_K_H_

#include "ir/op.h"

namespace misfold {

enum TopKField { kTopCount, kLargestFlag };

// A topk of an array of this shape, as a stable sort in which floats have their
// total order.
absl::StatusOr<Graph> TopKAsSort(const Node& node, const Shape& shape);

}  // namespace misfold

#endif  // MISFOLD_OPS_TOP_K_H_
