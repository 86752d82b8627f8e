#include "dialects/onnx/directives.h"

#include "dialects/onnx/traversal.h"
#include "dialects/properties.h"
#include "support/status.h"

namespace misfold {
namespace {

// Of the fields that libonnx 1.12 knows, misfold does not read names, doc
// strings, metadata, denotations, quantization annotations and training_info.
// None has a part in inference. These came later, and libonnx has only their
// numbers.
constexpr auto kOnnxProperties = std::to_array<PropertyRule>({
    // metadata_props
    {"field 16 of GraphProto"},
    {"field 9 of NodeProto"},
    {"field 14 of FunctionProto"},
    {"field 16 of TensorProto"},
    // value_info
    {"field 12 of FunctionProto"},
    // Overloads and the defaults of attributes, which OnnxFunctions reads.
    {"field 8 of NodeProto"},
    {"field 11 of FunctionProto"},
    {"field 13 of FunctionProto"},
});

constexpr int kDevicesOfModel = 26;
constexpr int kDevicesOfNode = 10;

class FieldSearch {
 public:
  // `devices` is the number of its field that shards it, if it has one.
  template <typename Message>
  void Visit(const Message& message, absl::string_view type, int devices = 0) {
    const auto unplaced = [](const absl::Status& error) { return error; };
    for (int i = 0; i < message.unknown_fields().field_count(); ++i) {
      const int number = message.unknown_fields().field(i).number();
      const std::string name = absl::StrCat("field ", number, " of ", type);
      if (number == devices) {
        log_.Add(kExecution, "a configuration of several devices", unplaced);
      } else if (!log_.Admit(name, "", unplaced)) {
        Refuse(name);
      }
    }
  }

  void Refuse(absl::string_view what) {
    status_.Update(Unsupported("misfold has no ", what));
  }

  absl::StatusOr<std::vector<Directive>> Finish() && {
    MISFOLD_RETURN_IF_ERROR(status_);
    return log_.directives();
  }

 private:
  PropertyLog log_{kOnnxProperties};
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::vector<Directive>> DirectivesOfModel(
    const onnx::ModelProto& model) {
  FieldSearch search;
  search.Visit(model, "ModelProto", kDevicesOfModel);
  for (const onnx::FunctionProto& function : model.functions())
    search.Visit(function, "FunctionProto");
  ForEachGraph(model, [&](const onnx::GraphProto& graph) {
    search.Visit(graph, "GraphProto");
    if (graph.sparse_initializer_size() > 0)
      search.Refuse("sparse initializers");
    for (const onnx::TensorProto& tensor : graph.initializer()) {
      search.Visit(tensor, "TensorProto");
      if (tensor.has_segment()) search.Refuse("tensors in segments");
    }
  });
  ForEachNode(model, [&](const onnx::NodeProto& node, int /*opset*/) {
    search.Visit(node, "NodeProto", kDevicesOfNode);
    for (const onnx::AttributeProto& attribute : node.attribute())
      search.Visit(attribute, "AttributeProto");
  });
  return std::move(search).Finish();
}

}  // namespace misfold
