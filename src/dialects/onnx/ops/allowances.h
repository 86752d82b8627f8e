// The slack beyond ONNX's specification that a target may ask for. docs/onnx.md
// gives the source of each.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_ALLOWANCES_H_
#define MISFOLD_DIALECTS_ONNX_OPS_ALLOWANCES_H_

namespace misfold::onnx_ops {

// Sigmoid as 0.5 plus a quotient of polynomials, whose error is absolute.
inline constexpr const char* kApproximateSigmoid = "approximate-sigmoid";
// A variance as the mean square less the square of the mean, which cancels.
inline constexpr const char* kOnePassVariance = "one-pass-variance";
// QLinearSoftmax from a table, which may be off by one step.
inline constexpr const char* kSoftmaxTable = "softmax-table";

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_ALLOWANCES_H_
