// Reads If, Loop and Scan. Each stays one node if its subgraphs have the same
// sizes whichever way it goes. Otherwise the reader works out which way it goes
// on these inputs: it inlines the branch that is taken, or unrolls the loop.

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
