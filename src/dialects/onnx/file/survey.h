// What a model's values are on its inputs, and which of their sizes are open.

#ifndef MISFOLD_DIALECTS_ONNX_FILE_SURVEY_H_
#define MISFOLD_DIALECTS_ONNX_FILE_SURVEY_H_

#include "dialects/onnx/file/draft.h"

namespace misfold::onnx_file {

struct SurveyedValue {
  Tensor value;
  // As an input or an output would declare it.
  onnx::ValueInfoProto declaration;
};

using Survey = std::map<std::string, SurveyedValue>;

// For each input and each result of a node in the main graph. It is empty if
// the model cannot be evaluated.
Survey SurveyValues(Draft draft);

}  // namespace misfold::onnx_file

#endif  // MISFOLD_DIALECTS_ONNX_FILE_SURVEY_H_
