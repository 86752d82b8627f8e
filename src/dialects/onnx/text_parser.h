// Parses ONNX's text syntax. The parser of libonnx 1.12 rejects much of what
// onnx.printer writes today.

#ifndef MISFOLD_DIALECTS_ONNX_TEXT_PARSER_H_
#define MISFOLD_DIALECTS_ONNX_TEXT_PARSER_H_

#include <onnx/onnx_pb.h>

#include "absl/status/status.h"

namespace misfold {

// Errors start with NAME:LINE:COLUMN.
absl::Status ParseOnnxText(absl::string_view text, absl::string_view name,
                           onnx::ModelProto& model);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_TEXT_PARSER_H_
