#include "dialects/onnx/functions.h"

#include <onnx/defs/schema.h>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_join.h"
#include "dialects/onnx/tensor_proto.h"
#include "support/status.h"

namespace misfold {
namespace {

// Those that have meant the same since libonnx 1.12 defined them.
constexpr std::array<absl::string_view, 4> kStandardFunctions = {
    "Bernoulli", "BlackmanWindow", "HammingWindow", "HannWindow"};

// Read from the bytes, so that it works whether libonnx knows the field or not.
template <typename Message>
std::vector<std::string> FieldsNumbered(const Message& message, int number) {
  google::protobuf::UnknownFieldSet fields;
  std::vector<std::string> values;
  if (!fields.ParseFromString(message.SerializeAsString())) return values;
  for (int i = 0; i < fields.field_count(); ++i) {
    const google::protobuf::UnknownField& field = fields.field(i);
    if (field.number() == number &&
        field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED)
      values.emplace_back(field.length_delimited());
  }
  return values;
}

std::string KeyOfFunction(const std::string& domain, const std::string& name,
                          const std::vector<std::string>& overload) {
  return absl::StrCat(domain, ":", name, ":", absl::StrJoin(overload, ""));
}

struct CallSite {
  absl::flat_hash_map<std::string, onnx::AttributeProto> attributes;
  absl::flat_hash_set<std::string> omitted_inputs;
};

void FillIn(const CallSite& site,
            google::protobuf::RepeatedPtrField<onnx::NodeProto>& nodes) {
  for (onnx::NodeProto& node : nodes) {
    for (std::string& input : *node.mutable_input()) {
      if (site.omitted_inputs.contains(input)) input.clear();
    }
    auto& attributes = *node.mutable_attribute();
    for (int i = attributes.size() - 1; i >= 0; --i) {
      onnx::AttributeProto& attribute = attributes[i];
      if (attribute.has_g())
        FillIn(site, *attribute.mutable_g()->mutable_node());
      if (attribute.ref_attr_name().empty()) continue;
      const auto given = site.attributes.find(attribute.ref_attr_name());
      if (given == site.attributes.end()) {
        attributes.DeleteSubrange(i, 1);
        continue;
      }
      const std::string name = attribute.name();
      attribute = given->second;
      attribute.set_name(name);
    }
  }
}

absl::StatusOr<onnx::FunctionProto> StandardFunction(
    const onnx::NodeProto& call, const std::vector<Shape>& shapes,
    CallSite& site) {
  constexpr int kOpsetOfLibonnx = 17;
  const onnx::OpSchema* schema =
      onnx::OpSchemaRegistry::Schema(call.op_type(), kOpsetOfLibonnx);
  if (schema == nullptr) return Unsupported("misfold has no such op");
  for (const auto& [name, attribute] : schema->attributes()) {
    if (attribute.default_value.has_type())
      site.attributes[name] = attribute.default_value;
  }
  std::vector<onnx::TypeProto> types(shapes.size());
  for (size_t i = 0; i < shapes.size(); ++i)
    types[i].mutable_tensor_type()->set_elem_type(TypeToOnnx(shapes[i].type));
  onnx::FunctionProto function;
  if (schema->HasFunction()) function = *schema->GetFunction();
  MISFOLD_REQUIRE(
      schema->HasFunction() ||
          schema->BuildContextDependentFunction(
              onnx::FunctionBodyBuildContextImpl(call, types), function),
      "it does not take these inputs");
  return function;
}

}  // namespace

std::string FullOpName(const onnx::NodeProto& node) {
  return node.domain().empty() || node.domain() == "ai.onnx"
             ? node.op_type()
             : node.domain() + "." + node.op_type();
}

int StandardOpset(
    const google::protobuf::RepeatedPtrField<onnx::OperatorSetIdProto>& imports,
    int otherwise) {
  constexpr int64_t kBeyondAny = 1000;
  for (const onnx::OperatorSetIdProto& import : imports) {
    if ((import.domain().empty() || import.domain() == "ai.onnx") &&
        import.version() > 0)
      return static_cast<int>(std::min(import.version(), kBeyondAny));
  }
  return otherwise;
}

OnnxFunctions::OnnxFunctions(const onnx::ModelProto& model) {
  for (const onnx::FunctionProto& function : model.functions())
    local_[KeyOfFunction(function.domain(), function.name(),
                         FieldsNumbered(function, kOverloadOfFunction))] =
        &function;
}

const onnx::FunctionProto* OnnxFunctions::Local(
    const onnx::NodeProto& call) const {
  if (local_.empty()) return nullptr;
  const auto found = local_.find(KeyOfFunction(
      call.domain(), call.op_type(), FieldsNumbered(call, kOverloadOfNode)));
  return found == local_.end() ? nullptr : found->second;
}

bool OnnxFunctions::IsStandard(const onnx::NodeProto& call) {
  return absl::c_linear_search(kStandardFunctions, FullOpName(call));
}

absl::StatusOr<onnx::FunctionProto> OnnxFunctions::Instantiate(
    const onnx::NodeProto& call, const std::vector<Shape>& shapes) const {
  CallSite site;
  onnx::FunctionProto function;
  if (const onnx::FunctionProto* local = Local(call)) {
    function = *local;
    for (const std::string& bytes :
         FieldsNumbered(function, kDefaultsOfFunction)) {
      onnx::AttributeProto fallback;
      MISFOLD_REQUIRE(fallback.ParseFromString(bytes),
                      "its function has a malformed attribute");
      site.attributes[fallback.name()] = fallback;
    }
  } else {
    MISFOLD_ASSIGN_OR_RETURN(function, StandardFunction(call, shapes, site));
  }
  MISFOLD_REQUIRE(call.input_size() <= function.input_size() &&
                      call.output_size() <= function.output_size(),
                  "its function has ", function.input_size(), " input(s) and ",
                  function.output_size(), " output(s)");
  for (const onnx::AttributeProto& attribute : call.attribute())
    site.attributes[attribute.name()] = attribute;
  for (int i = 0; i < function.input_size(); ++i) {
    if (i >= call.input_size() || call.input(i).empty())
      site.omitted_inputs.insert(function.input(i));
  }
  FillIn(site, *function.mutable_node());
  return function;
}

}  // namespace misfold
