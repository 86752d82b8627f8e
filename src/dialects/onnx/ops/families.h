// The families of ONNX ops, and the lowerings that fused ops build on.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_FAMILIES_H_
#define MISFOLD_DIALECTS_ONNX_OPS_FAMILIES_H_

#include "dialects/onnx/ops/schema.h"
#include "ops/kit/indices.h"
#include "ops/kit/normalization.h"
#include "ops/kit/products.h"

namespace misfold::onnx_ops {

std::vector<Schema> ArithmeticOps();
std::vector<Schema> ActivationOps();
std::vector<Schema> ShapeOps();
std::vector<Schema> PartOps();
std::vector<Schema> ResizeOps();
std::vector<Schema> WindowOps();
std::vector<Schema> MatrixOps();
std::vector<Schema> ReductionOps();
std::vector<Schema> QuantizedOps();
std::vector<Schema> RuntimeFusions();
std::vector<Schema> RuntimeNormalizations();
std::vector<Schema> RuntimeAttention();

// Every op of every family.
std::vector<Schema> AllSchemas();

// For Schema::last_opset.
template <int kOpset>
int UpToOpset(const Node& /*node*/, OperandShapes /*in*/) {
  return kOpset;
}

// `alpha` and `beta` are the op's own attributes, or Clip's bounds.
Lowered Activated(absl::string_view name, Value x, double alpha = 0,
                  double beta = 0);

// Each reads the attributes of its ONNX op from `site`.
std::vector<AttributeSchema> ConvAttributes();
Lowered Convolved(const Site& site, Value x, Value kernel, Value bias);

std::vector<AttributeSchema> GemmAttributes();
Lowered GemmOf(const Site& site, Value a, Value b, Value c, double beta);

// The scale and zero point are for the whole tensor, or for each index along
// `axis`. The zero point may be absent.
Lowered RealOf(Value q, Value scale, Value zero_point, int64_t axis = 0);
// q - zero_point, in s32.
Lowered Centred(Value q, Value zero_point, int64_t axis);
// Steps of u8 that span the range of `x` and zero, with their scale and zero
// point.
struct DynamicSteps {
  Value steps;
  Value scale;
  Value zero_point;
};
absl::StatusOr<DynamicSteps> DynamicStepsOf(Value x);
// A bias in the steps of a product.
Value RealBias(Value bias, Value scale);
// A real sum that a kernel counts in steps of `scale`. ONNX lets that count
// wrap at 32 bits.
Value Accumulated(Value sum, Value scale);
Lowered StepsOf(Value real, Value scale, Value zero_point, DType type,
                int64_t axis = 0);

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_FAMILIES_H_
