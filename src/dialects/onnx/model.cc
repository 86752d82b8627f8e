#include "dialects/onnx/model.h"

#include <onnx/onnx_pb.h>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "dialects/onnx/external_data.h"
#include "dialects/onnx/tensor_proto.h"
#include "dialects/onnx/text_parser.h"
#include "support/source.h"
#include "support/status.h"

namespace misfold {
namespace {

const char* WhyNoModel(absl::string_view bytes) {
  if (bytes.empty()) return "the file is empty";
  return absl::StartsWith(bytes, "version https://git-lfs")
             ? "this is a Git LFS pointer, and not the model"
             : "this is no ONNX model, or only a part of one";
}

// The text starts with <ir_version: ...>, after any comments.
bool StartsAsOnnxText(absl::string_view bytes) {
  const absl::string_view text = Source("", bytes).text();
  size_t start = 0;
  while ((start = text.find_first_not_of(" \t\r\n", start)) < text.size() &&
         text[start] == '#')
    start = text.find('\n', start);
  return start < text.size() && text[start] == '<' &&
         absl::StrContains(text.substr(start, text.find('>', start) - start),
                           "opset_import");
}

absl::StatusOr<DeclaredInput> InputOf(const onnx::ValueInfoProto& info,
                                      const onnx::TensorProto* initializer) {
  if (!info.type().has_tensor_type())
    return Unsupported("input ", info.name(), " is no tensor");
  const absl::StatusOr<DType> type =
      TypeFromOnnx(info.type().tensor_type().elem_type());
  MISFOLD_RETURN_IF_ERROR(At("input " + info.name(), type.status()));
  DeclaredInput input = {info.name(), Shape(*type)};
  for (const auto& dim : info.type().tensor_type().shape().dim()) {
    input.shape.dims.push_back(
        dim.has_dim_value() ? std::max<int64_t>(dim.dim_value(), -1) : -1);
    input.symbols.push_back(dim.dim_param());
  }
  if (initializer == nullptr) return input;
  input.default_shape =
      Shape(*type, {initializer->dims().begin(), initializer->dims().end()});
  MISFOLD_RETURN_IF_ERROR(
      At("input " + info.name(), CheckShape(*input.default_shape)));
  if (input.shape.rank() != input.default_shape->rank()) {
    input.shape = *input.default_shape;
    input.symbols.assign(input.shape.rank(), "");
  }
  return input;
}

absl::StatusOr<std::vector<DeclaredInput>> InputsOfGraph(
    const onnx::GraphProto& graph, bool with_defaults) {
  absl::flat_hash_map<absl::string_view, const onnx::TensorProto*> initializers;
  for (const onnx::TensorProto& tensor : graph.initializer())
    initializers[tensor.name()] = &tensor;
  std::vector<DeclaredInput> inputs;
  for (const onnx::ValueInfoProto& info : graph.input()) {
    const onnx::TensorProto* initializer = initializers[info.name()];
    if (initializer != nullptr && !with_defaults) continue;
    absl::StatusOr<DeclaredInput> input = InputOf(info, initializer);
    // A default that misfold cannot hold does no harm until a node uses it.
    if (!input.ok() && initializer == nullptr) return input.status();
    if (input.ok()) inputs.push_back(*std::move(input));
  }
  return inputs;
}

}  // namespace

OnnxModel::OnnxModel() : proto_(std::make_shared<onnx::ModelProto>()) {}

absl::StatusOr<OnnxModel> OnnxModel::Parse(absl::string_view bytes) {
  OnnxModel model;
  MISFOLD_REQUIRE(model.proto_->ParseFromArray(
                      bytes.data(), static_cast<int>(bytes.size())) &&
                      model.proto_->has_graph(),
                  WhyNoModel(bytes));
  return model;
}

absl::StatusOr<OnnxModel> OnnxModel::ParseText(absl::string_view text,
                                               absl::string_view name) {
  OnnxModel model;
  MISFOLD_RETURN_IF_ERROR(ParseOnnxText(text, name, *model.proto_));
  return model;
}

absl::StatusOr<OnnxModel> OnnxModel::OfFile(const Path& path,
                                            absl::string_view bytes) {
  const bool is_text = Extension(path) == ".onnxtxt" || StartsAsOnnxText(bytes);
  absl::StatusOr<OnnxModel> model =
      is_text ? ParseText(bytes, NameOf(path)) : Parse(bytes);
  if (!model.ok())
    return is_text ? model.status() : At(NameOf(path), model.status());
  MISFOLD_RETURN_IF_ERROR(At(
      NameOf(path), LoadExternalData(path, *model->proto_->mutable_graph())));
  return model;
}

absl::StatusOr<std::vector<DeclaredInput>> OnnxModel::Inputs() const {
  return InputsOfGraph(proto_->graph(), /*with_defaults=*/false);
}

absl::StatusOr<std::vector<DeclaredInput>> OnnxModel::AllInputs() const {
  return InputsOfGraph(proto_->graph(), AllowsDefaults());
}

bool OnnxModel::AllowsDefaults() const {
  return proto_->ir_version() >= onnx::IR_VERSION_2019_1_22;
}

bool IsOnnxFile(const Path& path, absl::string_view bytes) {
  // The tag of ir_version, which is a model's first field and is required.
  constexpr absl::string_view kFirstTag = "\x08";
  const std::string extension = Extension(path);
  return extension == ".onnx" || extension == ".onnxtxt" ||
         extension == ".pb" || absl::StartsWith(bytes, kFirstTag) ||
         StartsAsOnnxText(bytes);
}

std::string OnnxModel::Serialize() const { return proto_->SerializeAsString(); }

}  // namespace misfold
