// Reads a .tflite file, as the MLIR that LiteRT's own importer would make of
// it.

#ifndef MISFOLD_DIALECTS_MLIR_TFL_FLATBUFFER_H_
#define MISFOLD_DIALECTS_MLIR_TFL_FLATBUFFER_H_

#include "dialects/mlir/syntax.h"

namespace misfold::tfl {

bool IsFlatBuffer(absl::string_view bytes);

struct FlatModel {
  mlir::Module module;
  // Those of its signature, or else of its tensors.
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
};

// An open size is taken as the one that the file has for it by default.
absl::StatusOr<FlatModel> ReadFlatBuffer(absl::string_view bytes,
                                         const std::string& name);

}  // namespace misfold::tfl

#endif  // MISFOLD_DIALECTS_MLIR_TFL_FLATBUFFER_H_
