// The slack beyond ONNX's specification that a target may ask for.
// docs/verdicts.md gives the source of each. Those that other dialects share
// are in the kit.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_ALLOWANCES_H_
#define MISFOLD_DIALECTS_ONNX_OPS_ALLOWANCES_H_

#include "dialects/onnx/ops/schema.h"
#include "ops/kit/activations.h"
#include "ops/kit/normalization.h"

namespace misfold::onnx_ops {

// QLinearSoftmax from a table, which may be off by one step.
inline constexpr const char* kSoftmaxTable = "softmax-table";

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_ALLOWANCES_H_
