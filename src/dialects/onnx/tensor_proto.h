// ONNX's tensors and element types.

#ifndef MISFOLD_DIALECTS_ONNX_TENSOR_PROTO_H_
#define MISFOLD_DIALECTS_ONNX_TENSOR_PROTO_H_

#include "absl/status/statusor.h"
#include "value/tensor.h"

namespace onnx {
class TensorProto;
class ValueInfoProto;
}  // namespace onnx

namespace misfold {

absl::StatusOr<DType> TypeFromOnnx(int64_t code);
int TypeToOnnx(DType type);

// External data must have been loaded. See Tensor::FromBytes for `owner`.
absl::StatusOr<Tensor> TensorFromProto(
    const onnx::TensorProto& proto,
    const std::shared_ptr<const void>& owner = nullptr);
void TensorToProto(const Tensor& tensor, onnx::TensorProto& proto);

void DeclareValue(const std::string& name, const Shape& shape,
                  onnx::ValueInfoProto& info);

// Reads a serialized TensorProto, as in a test_data_set folder.
absl::StatusOr<Tensor> ParseTensorProto(absl::string_view bytes,
                                        std::string& name);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_TENSOR_PROTO_H_
