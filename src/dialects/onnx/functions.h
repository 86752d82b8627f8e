// Ops that are defined by other ops: a model's local functions, and some
// standard ops whose definition libonnx has.

#ifndef MISFOLD_DIALECTS_ONNX_FUNCTIONS_H_
#define MISFOLD_DIALECTS_ONNX_FUNCTIONS_H_

#include <onnx/onnx_pb.h>

#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "value/shape.h"

namespace misfold {

// Fields that came after libonnx 1.12, by their numbers in onnx.proto.
inline constexpr int kOverloadOfNode = 8;
inline constexpr int kDefaultsOfFunction = 11;
inline constexpr int kOverloadOfFunction = 13;

// With its domain in front, unless that is the default one.
std::string FullOpName(const onnx::NodeProto& node);

// The version of the default domain among `imports`, or else `otherwise`.
int StandardOpset(
    const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports,
    int otherwise);

class OnnxFunctions {
 public:
  explicit OnnxFunctions(const onnx::ModelProto& model);

  // Null if the node calls none.
  const onnx::FunctionProto* Local(const onnx::NodeProto& call) const;
  static bool IsStandard(const onnx::NodeProto& call);

  // The function with the call's attributes filled in, and without the inputs
  // that it omits. `shapes` has one entry for each input of the call.
  absl::StatusOr<onnx::FunctionProto> Instantiate(
      const onnx::NodeProto& call, const std::vector<Shape>& shapes) const;

 private:
  absl::flat_hash_map<std::string, const onnx::FunctionProto*> local_;
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_FUNCTIONS_H_
