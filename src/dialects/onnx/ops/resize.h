// The length that Resize gives for a scale.

#ifndef MISFOLD_DIALECTS_ONNX_OPS_RESIZE_H_
#define MISFOLD_DIALECTS_ONNX_OPS_RESIZE_H_

#include "ir/graph.h"

namespace misfold::onnx_ops {

// 10 times the f32 nearest to 0.7 is just below 7. ONNX's reference rounds that
// down to 6. ONNX Runtime multiplies in f32, and gets 7. Resize refuses such a
// scale, and this moves it by a few ulps to where both agree on one of the two.
// Returns whether `node` is a Resize that had one.
bool SettleResizedLengths(const Shape& input, bool multiplies_in_f32,
                          Node& node);

}  // namespace misfold::onnx_ops

#endif  // MISFOLD_DIALECTS_ONNX_OPS_RESIZE_H_
