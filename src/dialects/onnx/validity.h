// ONNX's rules for a model that reading its nodes does not check.

#ifndef MISFOLD_DIALECTS_ONNX_VALIDITY_H_
#define MISFOLD_DIALECTS_ONNX_VALIDITY_H_

#include <onnx/onnx_pb.h>

#include <map>
#include <string>

#include "absl/status/status.h"

namespace misfold {

// Refuses a model that has no one meaning: it lacks the opset of its ops, or
// has two initializers or two attributes of one name.
absl::Status CheckIsUnambiguous(const onnx::ModelProto& model);

// The ops and attributes of the default domain that neither ONNX nor ONNX
// Runtime has in the model's opset. Each message comes with its first place.
std::map<std::string, std::string> UnknownOpsAndAttributes(
    const onnx::ModelProto& model);

// The newest opset that misfold reads. Those after the ones that are generated
// add only types to its ops.
inline constexpr int kNewestOpset = 27;

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_VALIDITY_H_
