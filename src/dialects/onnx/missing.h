// Finds the features of a model that misfold does not support, before any
// weight is read.

#ifndef MISFOLD_DIALECTS_ONNX_MISSING_H_
#define MISFOLD_DIALECTS_ONNX_MISSING_H_

#include "dialects/onnx/functions.h"

namespace misfold {

// One error that lists every such op, attribute and type, in subgraphs and
// functions too, each with the first place that has it.
absl::Status CheckNothingIsMissing(const onnx::GraphProto& graph, int opset,
                                   const OnnxFunctions& functions);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_MISSING_H_
