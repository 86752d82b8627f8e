// Inputs in the files of NumPy and ONNX.

#ifndef MISFOLD_CASES_ARRAY_FILES_H_
#define MISFOLD_CASES_ARRAY_FILES_H_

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

// Whether the file starts as .npy or .npz does.
bool StartsAsArrays(absl::string_view bytes);

// Arrays that np.savez numbered arr_0, arr_1 and so on have no name, and come
// first, in that order. Of a folder: its input_N.pb, as in ONNX's
// test_data_set, or else its NAME.npy.
absl::StatusOr<std::vector<NamedArray>> ReadArrays(const Path& path);

// The same for a file that has been read.
absl::StatusOr<std::vector<NamedArray>> ArraysOfFile(const Path& path,
                                                     const std::string& bytes);

absl::StatusOr<Tensor> ParseNpy(absl::string_view bytes);

}  // namespace misfold

#endif  // MISFOLD_CASES_ARRAY_FILES_H_
