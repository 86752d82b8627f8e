// The families of ONNX ops, and the lowerings that fused ops build on.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_FAMILIES_H_
#define MISFOLD_DIALECTS_ONNX_OPS_FAMILIES_H_

#include "dialects/onnx/ops/schema.h"
#include "ops/kit/activations.h"
#include "ops/kit/axes.h"
#include "ops/kit/functions.h"
#include "ops/kit/indices.h"
#include "ops/kit/normalization.h"
#include "ops/kit/products.h"
#include "ops/kit/quantization.h"
#include "ops/kit/reductions.h"
#include "ops/kit/windows.h"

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
std::vector<Schema> IndexedOps();
std::vector<Schema> RearrangingOps();
std::vector<Schema> NormalizationOps();
std::vector<Schema> LossOps();
std::vector<Schema> AttentionOps();
std::vector<Schema> RecurrentOps();
std::vector<Schema> RuntimeFusions();
std::vector<Schema> RuntimeQuantizedOps();
std::vector<Schema> RuntimeNormalizations();
std::vector<Schema> RuntimeAttention();

// Every op of every family.
std::vector<Schema> AllSchemas();

inline AttributeSchema SizesInput(Entries entries) {
  return Required(AsInput(1, ListOf("shape", FieldKind::kSize, entries)));
}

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

std::vector<AttributeSchema> PoolAttributes();
// `weights` gives the kernel's sizes, and is absent for a pool.
absl::StatusOr<WindowOptions> WindowOf(const Site& site, Value weights);
Lowered Averaged(const Site& site, Value x);

// For ONNX Runtime's ops with the attribute channels_last: to and from ONNX's
// order of axes.
Value ChannelsFirst(const Site& site, Value x);
Value ChannelsAsStated(const Site& site, Value y);
Lowered LowerQLinearConv(const Site& site);

std::vector<AttributeSchema> GemmAttributes();
Value GemmOf(const Site& site, Value a, Value b, Value c, double beta);

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_FAMILIES_H_
