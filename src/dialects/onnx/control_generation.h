// Generates If and Loop. Their bodies have holes (ops/bodies.h).

#ifndef MISFOLD_DIALECTS_ONNX_CONTROL_GENERATION_H_
#define MISFOLD_DIALECTS_ONNX_CONTROL_GENERATION_H_

#include "ir/draft.h"

namespace misfold {

NodeId GenerateIf(const Op& op, Draft& draft, NodeId x);
NodeId GenerateLoop(const Op& op, Draft& draft, NodeId x);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_CONTROL_GENERATION_H_
