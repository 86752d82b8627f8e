// Visits what a model holds, in its subgraphs and functions too.

#ifndef MISFOLD_DIALECTS_ONNX_TRAVERSAL_H_
#define MISFOLD_DIALECTS_ONNX_TRAVERSAL_H_

#include <onnx/onnx_pb.h>

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"

namespace misfold {

using ProtoNodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

// `opset` is that of the default domain, or 0 if the model states none.
void ForEachNode(
    const onnx::ModelProto& model,
    absl::FunctionRef<void(const onnx::NodeProto&, int opset)> visit);
void ForEachGraph(const onnx::ModelProto& model,
                  absl::FunctionRef<void(const onnx::GraphProto&)> visit);

// Its inputs, and what its subgraphs take from outer scopes.
std::vector<absl::string_view> NamesUsedBy(const onnx::NodeProto& node);

// The nodes, each after those whose outputs it uses. ONNX asks for that order,
// but ONNX Runtime loads any, and some converters rely on it. Nodes that are in
// order stay so. In a cycle, one comes before a value that it uses.
std::vector<const onnx::NodeProto*> InOrderOfUse(const ProtoNodes& nodes);

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_TRAVERSAL_H_
