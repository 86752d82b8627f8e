// The table of every op that misfold knows.

#ifndef MISFOLD_OPS_OPS_H_
#define MISFOLD_OPS_OPS_H_

#include "ir/op.h"

namespace misfold {

const OpTable& Ops();

// The op that gives its operand, in the graph's format.
inline const Op* IdentityOp(const Graph& graph) {
  return Ops().Find(graph.opset > 0 ? "Identity" : "copy");
}

}  // namespace misfold

#endif  // MISFOLD_OPS_OPS_H_
