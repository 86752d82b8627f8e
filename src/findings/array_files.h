// Inputs in the files of NumPy and ONNX.

#ifndef MISFOLD_FINDINGS_ARRAY_FILES_H_
#define MISFOLD_FINDINGS_ARRAY_FILES_H_

#include <string>
#include <vector>

#include "support/files.h"
#include "value/tensor.h"

namespace misfold {

struct NamedArray {
  // Empty if the file gives none.
  std::string name;
  Tensor value;
};

// Whether ReadArrays takes it: .npy, .npz, .pb or a folder.
bool IsArrayFile(const Path& path);

// Of a folder: its input_N.pb, as in ONNX's test_data_set, or else its
// NAME.npy.
absl::StatusOr<std::vector<NamedArray>> ReadArrays(const Path& path);

absl::StatusOr<Tensor> ParseNpy(absl::string_view bytes);

}  // namespace misfold

#endif  // MISFOLD_FINDINGS_ARRAY_FILES_H_
