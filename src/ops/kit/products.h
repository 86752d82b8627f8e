// Matrix products.

#ifndef MISFOLD_OPS_KIT_PRODUCTS_H_
#define MISFOLD_OPS_KIT_PRODUCTS_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// As numpy.matmul: leading axes broadcast, and a vector is a row or a column.
Lowered MatMulOf(Value a, Value b);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_PRODUCTS_H_
