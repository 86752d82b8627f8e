// What is particular to ONNX's generators. As in a quantized model, an op on a
// dequantized value mostly has dequantized weights, and is quantized again.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_HABITS_H_
#define MISFOLD_DIALECTS_ONNX_OPS_HABITS_H_

#include "dialects/onnx/ops/schema.h"
#include "ops/kit/recipe.h"

namespace misfold::onnx_ops {

extern const Habits kHabits;

// A scale and a zero point, for a whole tensor or with `dims`.
NodeIds QuantizationOperands(Draft& draft, DType type, const Ints& dims = {});

// QuantizeLinear, mostly with the parameters that the graph used last.
NodeId Requantized(Draft& draft, NodeId real);
NodeId Dequantized(Draft& draft, NodeId q);

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_HABITS_H_
