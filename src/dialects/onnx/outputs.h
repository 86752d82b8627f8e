// Callers fetch a model's outputs by name, so their order means nothing.

#ifndef MISFOLD_DIALECTS_ONNX_OUTPUTS_H_
#define MISFOLD_DIALECTS_ONNX_OUTPUTS_H_

#include <onnx/onnx_pb.h>

#include <string>
#include <vector>

namespace misfold {

std::vector<std::string> OutputNamesOf(const onnx::ModelProto& model);

// `names` in the order of `wanted`. Those that `wanted` lacks fill the gaps, in
// their own order. If the two differ in length, it is `names` as they are.
std::vector<std::string> InOrderOf(const std::vector<std::string>& wanted,
                                   std::vector<std::string> names);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_OUTPUTS_H_
