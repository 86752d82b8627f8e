#include "dialects/mlir/stablehlo/other_ops.h"

#include "dialects/mlir/stablehlo/spelling.h"
#include "dialects/mlir/values.h"
#include "ops/common.h"
#include "ops/kit/einsum.h"
#include "ops/kit/functions.h"

namespace misfold::stablehlo {
namespace {

using kit::Lowered;
using kit::Value;
using Use = OtherOp::Use;

absl::StatusOr<int64_t> AxisOf(const Use& use, absl::string_view key) {
  MISFOLD_ASSIGN_OR_RETURN(const Ints axis,
                           RequiredIntegers(use.operation, key));
  const int rank = use.in[0].rank();
  MISFOLD_REQUIRE(axis.size() == 1 && axis[0] >= -rank && axis[0] < rank, key,
                  " is no axis of the operand");
  return axis[0] < 0 ? axis[0] + rank : axis[0];
}

Lowered Same(const Use& use) { return use.in[0]; }
Lowered Reshape(const Use& use) { return use.in[0].Reshaped(use.result.dims); }

template <Value (*kFunction)(Value)>
Lowered Applied(const Use& use) {
  MISFOLD_REQUIRE(IsFloat(use.in[0].type()), "it takes floats");
  return kFunction(use.in[0]);
}

// Unlike HLO's broadcast, it also repeats an axis of size 1.
Lowered BroadcastInDim(const Use& use) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Ints axes, RequiredIntegers(use.operation, "broadcast_dimensions"));
  const Value x = use.in[0];
  MISFOLD_RETURN_IF_ERROR(
      RequireEntries("broadcast_dimensions", axes, x.rank()));
  MISFOLD_RETURN_IF_ERROR(
      RequireAxes("broadcast_dimensions", axes, use.result.rank()));
  Ints kept_axes;
  Ints kept_dims;
  for (int d = 0; d < x.rank(); ++d) {
    if (x.size(d) == 1 && use.result.dims[axes[d]] != 1) continue;
    kept_axes.push_back(axes[d]);
    kept_dims.push_back(x.size(d));
  }
  return x.Reshaped(kept_dims).Core(
      "broadcast", {}, {.attributes = {kept_axes}, .shape = use.result});
}

Lowered SelectByArrayOrScalar(const Use& use) {
  const Value condition = use.in[0].rank() == 0
                              ? use.in[0].BroadcastTo(use.result.dims)
                              : use.in[0];
  return condition.Core("select", {use.in[1], use.in[2]});
}

Lowered PlainDot(const Use& use) {
  return use.in[0].Core("dot", {use.in[1]},
                        {.attributes = {{}, {}, {use.in[0].rank() - 1}, {0}},
                         .shape = use.result});
}

Lowered EinsumOf(const Use& use) {
  const mlir::Attribute* equation = use.operation.Find("einsum_config");
  MISFOLD_REQUIRE(equation != nullptr, "it needs the attribute einsum_config");
  return kit::Einsum(equation->text, {use.in[0].As(use.result.type),
                                      use.in[1].As(use.result.type)});
}

// No specification says what an index out of range gives. It is read as the
// gather that passes make it of, which clamps.
Lowered IndexSelect(const Use& use) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisOf(use, "dim"));
  MISFOLD_ASSIGN_OR_RETURN(const Ints batch_axes,
                           RequiredIntegers(use.operation, "batch_dims"));
  if (batch_axes != Ints{0}) return Unsupported("misfold has no batch_dims");
  return use.in[0].Taken(axis, use.in[1]);
}

Lowered DimensionSize(const Use& use) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisOf(use, "dimension"));
  return use.in[0].Literal(Tensor::Of(
      Shape(DType::kS32), {static_cast<double>(use.in[0].size(axis))}));
}

Lowered BatchNormInference(const Use& use) {
  MISFOLD_ASSIGN_OR_RETURN(const int64_t axis, AxisOf(use, "feature_index"));
  const mlir::Attribute* epsilon = use.operation.Find("epsilon");
  MISFOLD_REQUIRE(epsilon != nullptr, "it needs the attribute epsilon");
  MISFOLD_ASSIGN_OR_RETURN(const Tensor number, mlir::TensorOf(*epsilon));
  MISFOLD_REQUIRE(number.size() == 1, "epsilon must be one number");
  const Value x = use.in[0];
  const auto along = [&](int k) { return use.in[k].Along(axis, x.rank()); };
  const Value deviation =
      (along(4) + number.At(0).number(number.type())).Core("sqrt");
  return (x - along(3)) / deviation * along(1) + along(2);
}

constexpr auto kOtherOps = std::to_array<OtherOp>({
    {"stablehlo.batch_norm_inference", 5, BatchNormInference},
    {"stablehlo.broadcast", 1,
     [](const Use& use) -> Lowered {
       return use.in[0].BroadcastTo(use.result.dims);
     }},
    {"stablehlo.broadcast_in_dim", 1, BroadcastInDim},
    {"stablehlo.dot", 2, PlainDot},
    {"stablehlo.dynamic_broadcast_in_dim", 1, BroadcastInDim},
    {"stablehlo.dynamic_reshape", 1, Reshape},
    {"stablehlo.einsum", 2, EinsumOf},
    {"stablehlo.fma", 3,
     [](const Use& use) -> Lowered {
       return use.in[0] * use.in[1] + use.in[2];
     }},
    {"stablehlo.get_dimension_size", 1, DimensionSize},
    {"stablehlo.select", 3, SelectByArrayOrScalar},
    {"stablehlo.torch_index_select", 2, IndexSelect},
    {"chlo.acos", 1, Applied<kit::ArcCosine>},
    {"chlo.acosh", 1, Applied<kit::AreaCosine>},
    {"chlo.asin", 1, Applied<kit::ArcSine>},
    {"chlo.asinh", 1, Applied<kit::AreaSine>},
    {"chlo.atan", 1, Applied<kit::ArcTangent>},
    {"chlo.atanh", 1, Applied<kit::AreaTangent>},
    {"chlo.cosh", 1, Applied<kit::HyperbolicCosine>},
    {"chlo.sinh", 1, Applied<kit::HyperbolicSine>},
    {"chlo.square", 1,
     [](const Use& use) -> Lowered { return use.in[0] * use.in[0]; }},
    {"sdy.reshard", 1, Same},
    {"sdy.sharding_constraint", 1, Same},
    {"@Sharding", 1, Same},
    {"tensor.cast", 1, Same},
    {"tensor.collapse_shape", 1, Reshape},
    {"tensor.expand_shape", 1, Reshape},
});

}  // namespace

const OtherOp* FindOtherOp(const mlir::Operation& operation) {
  const mlir::Attribute* target = operation.Find("call_target_name");
  const std::string name =
      target != nullptr ? "@" + target->text : operation.name;
  const auto* found = absl::c_find_if(
      kOtherOps, [&](const OtherOp& op) { return op.name == name; });
  return found == kOtherOps.end() ? nullptr : found;
}

}  // namespace misfold::stablehlo
