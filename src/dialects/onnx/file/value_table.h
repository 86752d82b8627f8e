// What a model's values are on its inputs, and which of their sizes are open.

#ifndef MISFOLD_DIALECTS_ONNX_FILE_VALUE_TABLE_H_
#define MISFOLD_DIALECTS_ONNX_FILE_VALUE_TABLE_H_

#include "dialects/onnx/file/draft.h"

namespace misfold::onnx_file {

struct DeclaredValue {
  Tensor value;
  // As an input or an output would declare it.
  onnx::ValueInfoProto declaration;
};

using ValueTable = std::map<std::string, DeclaredValue>;

// For each input and each result of a node in the main graph. It is empty if
// the model cannot be evaluated.
ValueTable EvaluateValues(Draft draft);

}  // namespace misfold::onnx_file

#endif  // MISFOLD_DIALECTS_ONNX_FILE_VALUE_TABLE_H_
