// Generates while, conditional and call. Their bodies have holes
// (ops/bodies.h).

#ifndef MISFOLD_OPS_CONTROL_GENERATION_H_
#define MISFOLD_OPS_CONTROL_GENERATION_H_

#include "ir/draft.h"

namespace misfold {

NodeId GenerateWhile(const Op& op, Draft& draft, NodeId x);
NodeId GenerateConditional(const Op& op, Draft& draft, NodeId x);
NodeId GenerateCall(const Op& op, Draft& draft, NodeId x);

}  // namespace misfold

#endif  // MISFOLD_OPS_CONTROL_GENERATION_H_
