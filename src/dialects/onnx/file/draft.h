// A user's model while it is edited, with the inputs that it is run on.

#ifndef MISFOLD_DIALECTS_ONNX_FILE_DRAFT_H_
#define MISFOLD_DIALECTS_ONNX_FILE_DRAFT_H_

#include <onnx/onnx_pb.h>

#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "ir/graph.h"

namespace misfold::onnx_file {

struct Draft {
  // `graph` must be as it was read.
  static Draft Of(const Graph& graph);

  // The graph, with its inputs bound.
  absl::StatusOr<Graph> Read() const;

  onnx::GraphProto& graph() { return *model.mutable_graph(); }

  onnx::ModelProto model;
  // Those that are fed.
  std::map<std::string, Tensor> inputs;
  SizeReading reading = SizeReading::kFirst;
};

// Visits `message` and all the messages in it, each before its parts.
void ForEachMessage(google::protobuf::Message& message,
                    absl::FunctionRef<void(google::protobuf::Message&)> visit);

template <typename Part, typename Visit>
void ForEach(google::protobuf::Message& whole, const Visit& visit) {
  ForEachMessage(whole, [&](google::protobuf::Message& message) {
    if (message.GetDescriptor() == Part::descriptor())
      visit(static_cast<Part&>(message));
  });
}

template <typename Item, typename Test>
void EraseIf(google::protobuf::RepeatedPtrField<Item>& items,
             const Test& test) {
  items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
}

// Keeps the tensor's name.
void SetNumbers(const Tensor& value, onnx::TensorProto& proto);

}  // namespace misfold::onnx_file

#endif  // MISFOLD_DIALECTS_ONNX_FILE_DRAFT_H_
