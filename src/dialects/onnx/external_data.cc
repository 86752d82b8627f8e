#include "dialects/onnx/external_data.h"

#include <onnx/onnx_pb.h>

#include <map>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "support/status.h"

namespace misfold {
namespace {

absl::StatusOr<Path> RealPath(const Path& path) {
  std::error_code error;
  Path real = std::filesystem::canonical(path, error);
  MISFOLD_REQUIRE(!error, "cannot read ", path.string(), ": ", error.message());
  return real;
}

bool LiesWithin(const Path& folder, const Path& file) {
  return absl::c_mismatch(folder, file).first == folder.end();
}

absl::StatusOr<std::string> ReadDataFile(const Path& model,
                                         const Path& location) {
  MISFOLD_REQUIRE(!IsStandardStream(model), "the model keeps weights in ",
                  location.string(), ", so give its path and not -");
  MISFOLD_REQUIRE(
      location.is_relative() && !absl::c_linear_search(location, Path("..")),
      "external data must lie in the model's folder, and ", location.string(),
      " does not");
  const Path beside = model.has_parent_path() ? model.parent_path() : ".";
  MISFOLD_ASSIGN_OR_RETURN(const Path folder, RealPath(beside));
  MISFOLD_ASSIGN_OR_RETURN(const Path data, RealPath(beside / location));
  // In a Hugging Face cache, the model and its data are both links into blobs/.
  const absl::StatusOr<Path> real_model = RealPath(model);
  MISFOLD_REQUIRE(
      LiesWithin(folder, data) ||
          (real_model.ok() && real_model->parent_path() == data.parent_path()),
      "external data must lie in the model's folder, and ", location.string(),
      " leads through a symbolic link to ", data.string());
  std::error_code ignored;
  MISFOLD_REQUIRE(std::filesystem::is_regular_file(data, ignored),
                  "external data must be a file, and '", location.string(),
                  "' is none");
  return ReadFile(data);
}

absl::Status LoadTensor(const Path& model, std::map<Path, std::string>& files,
                        onnx::TensorProto& tensor) {
  if (tensor.data_location() != onnx::TensorProto::EXTERNAL)
    return absl::OkStatus();
  std::map<std::string, std::string> entries = {{"offset", "0"}};
  for (const auto& entry : tensor.external_data())
    entries[entry.key()] = entry.value();
  const Path location = entries["location"];
  if (!files.contains(location)) {
    MISFOLD_ASSIGN_OR_RETURN(files[location], ReadDataFile(model, location));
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

absl::Status LoadGraph(const Path& model_path,
                       std::map<Path, std::string>& files,
                       onnx::GraphProto& graph) {
  for (onnx::TensorProto& tensor : *graph.mutable_initializer())
    MISFOLD_RETURN_IF_ERROR(LoadTensor(model_path, files, tensor));
  for (onnx::NodeProto& node : *graph.mutable_node()) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_t())
        MISFOLD_RETURN_IF_ERROR(
            LoadTensor(model_path, files, *attribute.mutable_t()));
      if (attribute.has_g())
        MISFOLD_RETURN_IF_ERROR(
            LoadGraph(model_path, files, *attribute.mutable_g()));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status LoadExternalData(const Path& model_path, onnx::GraphProto& graph) {
  std::map<Path, std::string> files;
  return LoadGraph(model_path, files, graph);
}

}  // namespace misfold
