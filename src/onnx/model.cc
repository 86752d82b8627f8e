#include "onnx/model.h"

#include <onnx/defs/parser.h>
#include <onnx/onnx_pb.h>

#include <map>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "onnx/tensor_proto.h"
#include "support/source.h"
#include "support/status.h"
#include "value/limits.h"

namespace misfold {
namespace {

// libonnx's parser keeps its place to itself.
class PlacedParser : public onnx::OnnxParser {
 public:
  using OnnxParser::OnnxParser;
  size_t offset() const { return next_ - start_; }
};

// Its parser recurses on brackets.
int BracketDepth(absl::string_view text) {
  int depth = 0;
  int deepest = 0;
  for (char c : text) {
    depth += c == '(' || c == '{'                  ? 1
             : (c == ')' || c == '}') && depth > 0 ? -1
                                                   : 0;
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

absl::Status LoadExternalData(const Path& folder,
                              std::map<Path, std::string>& files,
                              onnx::TensorProto& tensor) {
  if (tensor.data_location() != onnx::TensorProto::EXTERNAL)
    return absl::OkStatus();
  std::map<std::string, std::string> entries = {{"offset", "0"}};
  for (const auto& entry : tensor.external_data())
    entries[entry.key()] = entry.value();
  const Path location = entries["location"];
  MISFOLD_REQUIRE(
      location.is_relative() && !absl::c_linear_search(location, Path("..")),
      "external data must lie in the model's folder, and ", location.string(),
      " does not");
  if (!files.contains(location)) {
    MISFOLD_ASSIGN_OR_RETURN(files[location], ReadFile(folder / location));
  }
  const std::string& bytes = files[location];
  size_t offset = 0;
  const bool starts_inside =
      absl::SimpleAtoi(entries["offset"], &offset) && offset <= bytes.size();
  size_t length = bytes.size() - offset;
  MISFOLD_REQUIRE(starts_inside &&
                      (!entries.contains("length") ||
                       absl::SimpleAtoi(entries["length"], &length)) &&
                      length <= bytes.size() - offset,
                  location.string(), " is too short for tensor ",
                  tensor.name());
  tensor.set_raw_data(bytes.substr(offset, length));
  tensor.clear_data_location();
  tensor.clear_external_data();
  return absl::OkStatus();
}

}  // namespace

OnnxModel::OnnxModel() : proto_(std::make_shared<onnx::ModelProto>()) {}

absl::StatusOr<OnnxModel> OnnxModel::Parse(absl::string_view bytes) {
  OnnxModel model;
  MISFOLD_REQUIRE(model.proto_->ParseFromArray(
                      bytes.data(), static_cast<int>(bytes.size())) &&
                      model.proto_->has_graph(),
                  bytes.substr(0, 23) == "version https://git-lfs"
                      ? "this is a Git LFS pointer, and not the model"
                      : "this is no ONNX model, or only a part of one");
  return model;
}

absl::StatusOr<OnnxModel> OnnxModel::ParseText(absl::string_view text,
                                               absl::string_view name) {
  const Source source(name, text);
  MISFOLD_RETURN_IF_ERROR(source.CheckIsText());
  MISFOLD_LIMIT(BracketDepth(text) <= kMaxNesting, name,
                ": brackets nest beyond the limit of ", kMaxNesting);
  const std::string terminated(source.text());
  PlacedParser parser(terminated.c_str());
  OnnxModel model;
  std::string problem;
  try {
    const onnx::Common::Status status = parser.Parse(*model.proto_);
    // The cause follows two lines that give the place.
    if (!status.IsOK())
      problem =
          status.ErrorMessage().substr(status.ErrorMessage().rfind('\n') + 1);
    if (status.IsOK() && !parser.EndOfInput())
      problem = "misfold reads one graph, and no functions";
  } catch (const std::exception&) {
    problem = "this number is malformed or out of range";
  }
  if (!problem.empty())
    return source.ErrorAt(std::min(parser.offset(), terminated.size()),
                          Invalid(problem));
  return model;
}

absl::StatusOr<OnnxModel> OnnxModel::Read(const Path& path) {
  MISFOLD_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  if (Extension(path) == ".onnxtxt") return ParseText(bytes, path.string());
  absl::StatusOr<OnnxModel> model = Parse(bytes);
  MISFOLD_RETURN_IF_ERROR(At(path.string(), model.status()));
  std::map<Path, std::string> files;
  absl::Status status;
  onnx::GraphProto& graph = *model->proto_->mutable_graph();
  for (onnx::TensorProto& tensor : *graph.mutable_initializer())
    status.Update(LoadExternalData(path.parent_path(), files, tensor));
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_t())
        status.Update(LoadExternalData(path.parent_path(), files,
                                       *attribute.mutable_t()));
    }
  }
  MISFOLD_RETURN_IF_ERROR(At(path.string(), status));
  return model;
}

absl::StatusOr<std::vector<OnnxInput>> OnnxModel::Inputs() const {
  absl::flat_hash_set<absl::string_view> initialized;
  for (const onnx::TensorProto& tensor : proto_->graph().initializer())
    initialized.insert(tensor.name());
  std::vector<OnnxInput> inputs;
  for (const onnx::ValueInfoProto& info : proto_->graph().input()) {
    if (initialized.contains(info.name())) continue;
    if (!info.type().has_tensor_type())
      return absl::UnimplementedError(
          absl::StrCat("input ", info.name(), " is no tensor"));
    const absl::StatusOr<DType> type =
        TypeFromOnnx(info.type().tensor_type().elem_type());
    MISFOLD_RETURN_IF_ERROR(At("input " + info.name(), type.status()));
    OnnxInput& input =
        inputs.emplace_back(OnnxInput{info.name(), Shape(*type)});
    for (const auto& dim : info.type().tensor_type().shape().dim()) {
      input.shape.dims.push_back(
          dim.has_dim_value() ? std::max<int64_t>(dim.dim_value(), -1) : -1);
      input.symbols.push_back(dim.dim_param());
    }
  }
  return inputs;
}

std::string OnnxModel::Serialize() const { return proto_->SerializeAsString(); }

}  // namespace misfold
