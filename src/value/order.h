// Scalar comparisons, and the operations that pick by them.

#ifndef MISFOLD_VALUE_ORDER_H_
#define MISFOLD_VALUE_ORDER_H_

#include "value/element.h"

namespace misfold {

enum class Direction { kEq, kNe, kLt, kLe, kGt, kGe };

// With `total_order`, floats rank as -NaN < -inf < -0 < +0 < inf < NaN.
Element Compare(DType type, Direction direction, bool total_order,
                const Element& a, const Element& b);
Element Select(DType type, const Element& condition, const Element& on_true,
               const Element& on_false);
Element Maximum(DType type, const Element& a, const Element& b);
Element Minimum(DType type, const Element& a, const Element& b);

}  // namespace misfold

#endif  // MISFOLD_VALUE_ORDER_H_
