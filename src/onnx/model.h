// ONNX models as files hold them, before their inputs have sizes.

#ifndef MISFOLD_ONNX_MODEL_H_
#define MISFOLD_ONNX_MODEL_H_

#include <memory>
#include <string>
#include <vector>

#include "ir/graph.h"
#include "support/files.h"

namespace onnx {
class ModelProto;
}

namespace misfold {

struct OnnxInput {
  std::string name;
  // An open size is -1, and has its symbol, if any, at the same place.
  Shape shape;
  std::vector<std::string> symbols;
};

class OnnxModel {
 public:
  static absl::StatusOr<OnnxModel> Parse(absl::string_view bytes);
  static absl::StatusOr<OnnxModel> ParseText(absl::string_view text,
                                             absl::string_view name);
  // .onnx with its external data, or .onnxtxt.
  static absl::StatusOr<OnnxModel> Read(const Path& path);

  // Those that have no initializer.
  absl::StatusOr<std::vector<OnnxInput>> Inputs() const;
  std::string Serialize() const;
  const onnx::ModelProto& proto() const { return *proto_; }

 private:
  OnnxModel();

  std::shared_ptr<onnx::ModelProto> proto_;
};

inline bool IsOnnxPath(const Path& path) {
  return Extension(path) == ".onnx" || Extension(path) == ".onnxtxt";
}

}  // namespace misfold

#endif  // MISFOLD_ONNX_MODEL_H_
