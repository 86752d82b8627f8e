#include "dialects/onnx/file/draft.h"

#include "dialects/list.h"
#include "dialects/onnx/reader.h"
#include "dialects/onnx/tensor_proto.h"
#include "ir/edit.h"
#include "support/status.h"

namespace misfold::onnx_file {

Draft Draft::Of(const Graph& graph) {
  Draft draft;
  // These bytes were serialized from a model.
  std::ignore = draft.model.ParseFromString(graph.original->Bytes());
  for (NodeId id : Parameters(graph))
    draft.inputs[graph[id].name] = graph[id].literal;
  if (graph.original->reading == SizeReading::kSecond)
    draft.reading = SizeReading::kSecond;
  return draft;
}

absl::StatusOr<Graph> Draft::Read() const {
  std::vector<Node> parameters;
  Tensors values;
  for (const onnx::ValueInfoProto& input : model.graph().input()) {
    const auto fed = inputs.find(input.name());
    if (fed == inputs.end()) continue;
    MISFOLD_REQUIRE(fed->second.has_value(), fed->first, " has no value");
    values.push_back(fed->second);
    parameters.push_back({.shape = fed->second.shape(),
                          .literal = fed->second,
                          .name = fed->first});
  }
  MISFOLD_ASSIGN_OR_RETURN(const OnnxModel parsed,
                           OnnxModel::Parse(model.SerializeAsString()));
  MISFOLD_ASSIGN_OR_RETURN(
      const Graph read,
      GraphOfUsersModel(parsed, std::move(parameters), nullptr, reading));
  return BindInputs(Ops(), read, values);
}

void ForEachMessage(google::protobuf::Message& message,
                    absl::FunctionRef<void(google::protobuf::Message&)> visit) {
  visit(message);
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const google::protobuf::FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      ForEachMessage(*reflection.MutableMessage(&message, field), visit);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i)
      ForEachMessage(*reflection.MutableRepeatedMessage(&message, field, i),
                     visit);
  }
}

void SetNumbers(const Tensor& value, onnx::TensorProto& proto) {
  onnx::TensorProto fresh;
  if (proto.has_name()) fresh.set_name(proto.name());
  TensorToProto(value, fresh);
  proto = std::move(fresh);
}

}  // namespace misfold::onnx_file
