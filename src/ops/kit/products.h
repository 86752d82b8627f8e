// Matrix products.

#ifndef MISFOLD_OPS_KIT_PRODUCTS_H_
#define MISFOLD_OPS_KIT_PRODUCTS_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// As numpy.matmul: leading axes broadcast, and a vector is a row or a column.
Value MatMulOf(Value a, Value b);

// alpha * (a @ b) + beta * c. `c` may be absent, and broadcasts to the product.
Value ScaledProduct(Value a, Value b, double alpha, Value c, double beta);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_PRODUCTS_H_
