// Generates If and Loop. Their bodies have holes (ops/bodies.h).

#ifndef MISFOLD_DIALECTS_ONNX_CONTROL_GENERATION_H_
#define MISFOLD_DIALECTS_ONNX_CONTROL_GENERATION_H_

#include "ops/kit/recipe.h"

namespace misfold {

NodeId GenerateIf(kit::Recipe& r);
NodeId GenerateLoop(kit::Recipe& r);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_CONTROL_GENERATION_H_
