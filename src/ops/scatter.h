// The windows of scatter, and StableHLO's reading of it.

#ifndef MISFOLD_OPS_SCATTER_H_
#define MISFOLD_OPS_SCATTER_H_

#include "ir/op.h"

namespace misfold {

// The window's size along each axis of the array.
Ints UpdateSizes(const Attributes& fields, const Ints& array_dims,
                 const Ints& update_dims);

// Of a window that is partly out of bounds, it applies the elements that are
// in bounds. The core op may also drop such a window whole.
absl::StatusOr<Tensor> EvaluateScatterByElement(const Node& node, Operands in,
                                                Evaluator& evaluator);

// Whether the two can differ: an index moves a window of several elements.
bool CanScatterInPart(const Node& node, OperandShapes in);

}  // namespace misfold

#endif  // MISFOLD_OPS_SCATTER_H_
