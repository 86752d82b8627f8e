// What an ONNX model says about sizes, before its inputs have any.

#ifndef MISFOLD_DIALECTS_ONNX_SIZES_H_
#define MISFOLD_DIALECTS_ONNX_SIZES_H_

#include "dialects/onnx/model.h"

namespace misfold {

// Sets the model's `declarations`, `notable_sizes` and `weight_count`.
void AddSizeHints(const OnnxModel& file, Model& model);

// Why `rewritten` does not take inputs of the sizes that `original` has, as a
// RefusesSizes error. Otherwise `reading`, which is how reading it ended.
absl::Status CheckTakesSizes(const OnnxModel& rewritten, const Graph& original,
                             const absl::Status& reading);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_SIZES_H_
