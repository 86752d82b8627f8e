// Ops that the reader constant-folds, because a graph must have static shapes.
// Each becomes a constant, or a Gather at constant indices.

#ifndef MISFOLD_DIALECTS_ONNX_FOLDED_OPS_H_
#define MISFOLD_DIALECTS_ONNX_FOLDED_OPS_H_

#include "dialects/onnx/scope.h"

namespace misfold {

// Gives the node's outputs.
using FoldedOp = absl::StatusOr<NodeIds> (*)(Scope&, const onnx::NodeProto&);

// Null for any other op.
FoldedOp FoldedOpNamed(absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_FOLDED_OPS_H_
