// Code that the random generators of ONNX ops share.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_RECIPE_H_
#define MISFOLD_DIALECTS_ONNX_OPS_RECIPE_H_

#include "dialects/onnx/ops/schema.h"
#include "ir/draft.h"

namespace misfold::onnx_ops {

// Stands for an optional operand that is omitted.
inline constexpr NodeId kLeftOut = -2;

// A node being generated. Its fields start at ONNX's defaults.
class Recipe {
 public:
  Recipe(const Op& op, Draft& draft);

  Recipe& Set(absl::string_view name, Ints values);
  Recipe& SetReal(absl::string_view name, double value) {
    return Set(name, {EncodeReal(RoundTo(DType::kF32, value))});
  }
  // With this probability, sets the field to a choice other than its default.
  Recipe& Vary(absl::string_view name, int percent);
  Recipe& Gives(DType type) {
    type_ = type;
    return *this;
  }

  const Attributes& fields() const { return fields_; }

  // As in a quantized model, the result of an op on dequantized values is
  // mostly quantized again.
  NodeId Add(NodeIds operands);

 private:
  const Op& op_;
  Draft& draft_;
  Attributes fields_;
  DType type_ = DType::kU8;
};

// For Op::generate: the op on `x` alone, with its real fields varied.
NodeId GenerateAlone(const Op& op, Draft& draft, NodeId x);

// The same for an op along one axis of `x`.
NodeId GenerateAlongAxis(const Op& op, Draft& draft, NodeId x);

// A weight for an op on `x`. It is usually a constant, and usually comes from
// DequantizeLinear if `x` does.
NodeId Weight(Draft& draft, NodeId x, const Ints& dims);

// Sizes that broadcast with `dims`: the same, one element of any rank, one
// axis, or some axes.
Ints BroadcastableDims(Draft& draft, const Ints& dims, bool may_add_axes);

// A scale and a zero point, for a whole tensor or with `dims`.
NodeIds QuantizationOperands(Draft& draft, DType type, const Ints& dims = {});

// QuantizeLinear, mostly with the parameters that the graph used last.
NodeId Requantized(Draft& draft, NodeId real);
NodeId Dequantized(Draft& draft, NodeId q);

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_RECIPE_H_
