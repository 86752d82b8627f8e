// The fields of an ONNX model that a graph does not hold.

#ifndef MISFOLD_DIALECTS_ONNX_DIRECTIVES_H_
#define MISFOLD_DIALECTS_ONNX_DIRECTIVES_H_

#include <onnx/onnx_pb.h>

#include "ir/graph.h"

namespace misfold {

// Returns Unimplemented if the model has a field that misfold neither reads nor
// knows to be harmless.
absl::StatusOr<std::vector<Directive>> DirectivesOfModel(
    const onnx::ModelProto& model);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_DIRECTIVES_H_
