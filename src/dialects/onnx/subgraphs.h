// Reads If, Loop and Scan. Each stays one node if its subgraphs give the same
// shapes on every path. Otherwise the reader finds the path that these inputs
// take: it inlines the branch that is taken, or unrolls the loop.

#ifndef MISFOLD_DIALECTS_ONNX_SUBGRAPHS_H_
#define MISFOLD_DIALECTS_ONNX_SUBGRAPHS_H_

#include "dialects/onnx/scope.h"

namespace misfold {

// Gives the node's outputs.
absl::StatusOr<NodeIds> ReadControlFlow(Scope& scope,
                                        const onnx::NodeProto& proto,
                                        const Op& op);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_SUBGRAPHS_H_
