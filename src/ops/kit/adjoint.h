// The gradient of a linear op, derived from its lowering.

#ifndef MISFOLD_OPS_KIT_ADJOINT_H_
#define MISFOLD_OPS_KIT_ADJOINT_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// `y` must be a linear function of `x`, made of ops that move, scale, select
// and add elements. Gives the gradient of `x`, if `y` has the gradient `dy`.
Lowered Adjoint(Value x, Value y, Value dy);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_ADJOINT_H_
