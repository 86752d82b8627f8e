// Sums of products in Einstein notation.

#ifndef MISFOLD_OPS_KIT_EINSUM_H_
#define MISFOLD_OPS_KIT_EINSUM_H_

#include "ops/kit/schema.h"

namespace misfold::kit {

// As numpy.einsum, for an equation such as "bij,bjk->bik" or "...ii".
Lowered Einsum(absl::string_view equation, const std::vector<Value>& operands);

}  // namespace misfold::kit

#endif  // MISFOLD_OPS_KIT_EINSUM_H_
