// ONNX's ops are defined with the schemas and lowerings of ops/kit.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_SCHEMA_H_
#define MISFOLD_DIALECTS_ONNX_OPS_SCHEMA_H_

#include "ops/kit/schema.h"

namespace misfold {

// The opsets that are generated. Models of other opsets are read where their
// ops mean the same.
inline constexpr int kFirstOpset = 13;
inline constexpr int kLastOpset = 21;

namespace onnx_ops {
using namespace kit;  // NOLINT(google-build-using-namespace)
}  // namespace onnx_ops

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_OPS_SCHEMA_H_
