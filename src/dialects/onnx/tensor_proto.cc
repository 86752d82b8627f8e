#include "dialects/onnx/tensor_proto.h"

#include <onnx/onnx_pb.h>

#include "absl/algorithm/container.h"
#include "support/status.h"
#include "value/bitwise.h"

namespace misfold {
namespace {

using Proto = onnx::TensorProto;

// In the order of DType.
constexpr std::array kOnnxTypes = {
    Proto::BOOL,   Proto::INT8,    Proto::INT16,    Proto::INT32,
    Proto::INT64,  Proto::UINT8,   Proto::UINT16,   Proto::UINT32,
    Proto::UINT64, Proto::FLOAT16, Proto::BFLOAT16, Proto::FLOAT,
    Proto::DOUBLE};

template <typename Values>
absl::StatusOr<Tensor> FromValues(const Shape& shape, const Values& values) {
  MISFOLD_REQUIRE(values.size() == shape.element_count(), shape.ToString(),
                  " has ", values.size(), " values");
  Tensor tensor = Tensor::ForNumbers(shape);
  for (int i = 0; i < values.size(); ++i) {
    // Floats of 16 bits are stored as integers.
    if constexpr (std::is_floating_point_v<typename Values::value_type>) {
      tensor.Set(i, Element::Real(values[i]));
    } else {
      tensor.Set(i, IsFloat(shape.type)
                        ? FromBitPattern(shape.type, values[i] & 0xffff)
                        : Element::Integer(WrapTo(shape.type, values[i])));
    }
  }
  return tensor;
}

}  // namespace

absl::StatusOr<DType> TypeFromOnnx(int64_t code) {
  const auto* found = absl::c_find(kOnnxTypes, code);
  if (found == kOnnxTypes.end())
    return Unsupported("misfold has no element type ", code, " of ONNX");
  return static_cast<DType>(found - kOnnxTypes.begin());
}

int TypeToOnnx(DType type) { return kOnnxTypes[static_cast<int>(type)]; }

absl::StatusOr<Tensor> TensorFromProto(
    const Proto& proto, const std::shared_ptr<const void>& owner) {
  MISFOLD_ASSIGN_OR_RETURN(const DType type, TypeFromOnnx(proto.data_type()));
  const Shape shape(type, {proto.dims().begin(), proto.dims().end()});
  MISFOLD_RETURN_IF_ERROR(CheckShape(shape));
  if (proto.has_raw_data())
    return Tensor::FromBytes(shape, proto.raw_data(), owner);
  if (type == DType::kF32) return FromValues(shape, proto.float_data());
  if (type == DType::kF64) return FromValues(shape, proto.double_data());
  if (type == DType::kS64) return FromValues(shape, proto.int64_data());
  if (type == DType::kU32 || type == DType::kU64)
    return FromValues(shape, proto.uint64_data());
  return FromValues(shape, proto.int32_data());
}

void TensorToProto(const Tensor& tensor, Proto& proto) {
  proto.set_data_type(TypeToOnnx(tensor.type()));
  for (int64_t size : tensor.dims()) proto.add_dims(size);
  proto.set_raw_data(tensor.ToBytes());
}

void DeclareValue(const std::string& name, const Shape& shape,
                  onnx::ValueInfoProto& info) {
  info.set_name(name);
  onnx::TypeProto::Tensor& type = *info.mutable_type()->mutable_tensor_type();
  type.set_elem_type(TypeToOnnx(shape.type));
  onnx::TensorShapeProto& dims = *type.mutable_shape();
  for (int64_t size : shape.dims) dims.add_dim()->set_dim_value(size);
}

absl::StatusOr<Tensor> ParseTensorProto(absl::string_view bytes,
                                        std::string& name) {
  Proto proto;
  MISFOLD_REQUIRE(
      proto.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) &&
          proto.has_data_type(),
      "this is no ONNX tensor");
  name = proto.name();
  return TensorFromProto(proto);
}

}  // namespace misfold
