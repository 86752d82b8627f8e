// Works around syntax that onnx.printer writes and the parser of libonnx 1.12
// rejects: "" for an omitted input, names in quotes, and a node's [name].

#ifndef MISFOLD_DIALECTS_ONNX_PRINTED_TEXT_H_
#define MISFOLD_DIALECTS_ONNX_PRINTED_TEXT_H_

#include <map>
#include <string>

#include "absl/strings/string_view.h"

namespace onnx {
class ModelProto;
}

namespace misfold {

struct ParsableText {
  // It has the length of the original, so that errors keep their line and
  // column.
  std::string text;
  // For each placeholder name in `text`, the original name.
  std::map<std::string, std::string> names;
};

ParsableText MakeParsable(absl::string_view text);

// For the model that was parsed from `parsable`.
void RestoreNames(const ParsableText& parsable, onnx::ModelProto& model);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_PRINTED_TEXT_H_
