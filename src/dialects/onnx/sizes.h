// What an ONNX model says about sizes, before its inputs have any.

#ifndef MISFOLD_DIALECTS_ONNX_SIZES_H_
#define MISFOLD_DIALECTS_ONNX_SIZES_H_

#include "dialects/onnx/model.h"

namespace misfold {

// Sets the model's `declarations`, `notable_sizes` and `weight_count`.
void AddSizeHints(const OnnxModel& file, Model& model);

// Returns a MalformedRewriteError if `rewritten` does not accept inputs of the
// sizes that `original` has. Otherwise returns `reading`, the status from
// reading `rewritten`.
absl::Status CheckTakesSizes(const OnnxModel& rewritten, const Graph& original,
                             const absl::Status& reading);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_SIZES_H_
