// ONNX models as files hold them, before their inputs have sizes.

#ifndef MISFOLD_DIALECTS_ONNX_MODEL_H_
#define MISFOLD_DIALECTS_ONNX_MODEL_H_

#include <memory>
#include <string>
#include <vector>

#include "ir/dialect.h"
#include "support/files.h"

namespace onnx {
class ModelProto;
}

namespace misfold {

class OnnxModel {
 public:
  static absl::StatusOr<OnnxModel> Parse(absl::string_view bytes);
  static absl::StatusOr<OnnxModel> ParseText(absl::string_view text,
                                             absl::string_view name);
  // `bytes` are the file's: a binary model, whose external data is read too, or
  // a model's text.
  static absl::StatusOr<OnnxModel> OfFile(const Path& path,
                                          absl::string_view bytes);

  // The inputs that have no initializer.
  absl::StatusOr<std::vector<DeclaredInput>> Inputs() const;
  // All inputs, including those whose initializer is a default.
  absl::StatusOr<std::vector<DeclaredInput>> AllInputs() const;
  // Before IR version 4, every initializer had to be listed as an input, and
  // was a constant all the same.
  bool AllowsDefaults() const;
  std::string Serialize() const;
  const onnx::ModelProto& proto() const { return *proto_; }

 private:
  OnnxModel();

  std::shared_ptr<onnx::ModelProto> proto_;
};

// By the file's extension, or where that does not tell, by how the file starts.
bool IsOnnxFile(const Path& path, absl::string_view bytes);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_MODEL_H_
