#include "dialects/onnx/file/metadata.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "dialects/onnx/functions.h"
#include "dialects/onnx/traversal.h"

namespace misfold::onnx_file {
namespace {

using google::protobuf::Message;

void ClearDescriptions(Message& whole);

// libonnx has no names for the newer fields. Of those, only overloads and the
// defaults of attributes bear on what a model computes.
void ClearNewerFields(Message& message) {
  const bool is_node = message.GetDescriptor() == onnx::NodeProto::descriptor();
  const bool is_function =
      message.GetDescriptor() == onnx::FunctionProto::descriptor();
  google::protobuf::UnknownFieldSet old;
  google::protobuf::UnknownFieldSet& kept =
      *message.GetReflection()->MutableUnknownFields(&message);
  old.Swap(&kept);
  for (int i = 0; i < old.field_count(); ++i) {
    const google::protobuf::UnknownField& field = old.field(i);
    if (field.type() != google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
      continue;
    if ((is_node && field.number() == kOverloadOfNode) ||
        (is_function && field.number() == kOverloadOfFunction))
      kept.AddField(field);
    if (onnx::AttributeProto attribute;
        is_function && field.number() == kDefaultsOfFunction &&
        attribute.ParseFromString(field.length_delimited())) {
      ClearDescriptions(attribute);
      kept.AddLengthDelimited(field.number(), attribute.SerializeAsString());
    }
  }
}

void ClearDescriptions(Message& whole) {
  ForEachMessage(whole, [](Message& message) {
    for (const char* name :
         {"doc_string", "metadata_props", "producer_name", "producer_version",
          "model_version", "training_info", "denotation",
          "quantization_annotation", "external_data"}) {
      if (const auto* field = message.GetDescriptor()->FindFieldByName(name))
        message.GetReflection()->ClearField(&message, field);
    }
    ClearNewerFields(message);
  });
}

}  // namespace

std::map<std::string, std::string> RemoveMetadata(onnx::ModelProto& model) {
  ClearDescriptions(model);
  model.clear_domain();
  std::map<std::string, std::string> new_names;
  ForEach<onnx::NodeProto>(model, [&](onnx::NodeProto& node) {
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
      if (attribute.has_g()) attribute.mutable_g()->set_name(attribute.name());
      if (attribute.has_t()) attribute.mutable_t()->clear_name();
    }
    if (node.name().empty()) return;
    // Outputs are unique, but one may be left out.
    const auto output = absl::c_find_if(
        node.output(), [](const std::string& name) { return !name.empty(); });
    const std::string name =
        output == node.output().end() ? "" : "node_" + *output;
    new_names[node.name()] = name;
    node.set_name(name);
  });
  model.mutable_graph()->set_name("main");
  return new_names;
}

void RenameValues(Draft& draft) {
  std::map<std::string, std::string> new_names = {{"", ""}};
  std::map<std::string, int> counts;
  const auto choose = [&](const std::string& name, const std::string& stem) {
    if (new_names.contains(name)) return;
    const int count = ++counts[stem];
    new_names[name] = count == 1 ? stem : absl::StrCat(stem, "_", count);
  };
  for (const auto& output : draft.graph().output()) choose(output.name(), "y");
  ForEachGraph(draft.model, [&](const onnx::GraphProto& graph) {
    for (const auto& input : graph.input()) choose(input.name(), "x");
    for (const auto& tensor : graph.initializer()) choose(tensor.name(), "c");
    for (const onnx::NodeProto& node : graph.node()) {
      for (const std::string& output : node.output())
        choose(output, absl::AsciiStrToLower(node.op_type()));
    }
  });
  const auto rename = [&](std::string& name) {
    if (const auto known = new_names.find(name); known != new_names.end())
      name = known->second;
  };
  ForEach<onnx::GraphProto>(draft.graph(), [&](onnx::GraphProto& graph) {
    EraseIf(*graph.mutable_value_info(), [&](const onnx::ValueInfoProto& info) {
      return !new_names.contains(info.name());
    });
    for (auto* infos : {graph.mutable_input(), graph.mutable_output(),
                        graph.mutable_value_info()}) {
      for (onnx::ValueInfoProto& info : *infos) rename(*info.mutable_name());
    }
    for (auto& tensor : *graph.mutable_initializer())
      rename(*tensor.mutable_name());
    for (onnx::NodeProto& node : *graph.mutable_node()) {
      absl::c_for_each(*node.mutable_input(), rename);
      absl::c_for_each(*node.mutable_output(), rename);
    }
  });
  for (auto& [name, value] : std::exchange(draft.inputs, {}))
    draft.inputs[new_names[name]] = std::move(value);
}

}  // namespace misfold::onnx_file
