// Reads the nodes of one graph, subgraph or function into a Frame, and resolves
// their names. An inlined function or branch has its own Scope, but uses its
// caller's Frame.

#ifndef MISFOLD_DIALECTS_ONNX_SCOPE_H_
#define MISFOLD_DIALECTS_ONNX_SCOPE_H_

#include <onnx/onnx_pb.h>

#include "dialects/onnx/frame.h"
#include "dialects/onnx/traversal.h"

namespace misfold {

// Where an error is: "Conv that gives y".
std::string PlaceOfNode(const onnx::NodeProto& node);
// Null if the node has none of that name.
const onnx::AttributeProto* AttributeNamed(const onnx::NodeProto& node,
                                           absl::string_view name);

class Scope {
 public:
  // The scope of the model's main graph, whose names are kept as they are.
  Scope(Frame& frame, const onnx::GraphProto& graph,
        absl::flat_hash_set<absl::string_view> defaults);

  Frame& frame() { return frame_; }

  absl::Status Define(const std::string& name, NodeId id);
  absl::StatusOr<NodeId> Find(const std::string& name);
  // The value of an input of the node. An optional one may have none.
  absl::StatusOr<Tensor> FoldInput(const onnx::NodeProto& node, int position,
                                   bool is_optional = false);
  absl::Status ReadNodes(const ProtoNodes& nodes);

  // Reads a subgraph of one of this scope's nodes into `frame`, which is this
  // scope's or a body within it, and gives its outputs.
  absl::StatusOr<NodeIds> ReadSubgraph(const onnx::GraphProto& graph,
                                       Frame& frame, const NodeIds& arguments);
  // Adds the node, and gives one value for each of its outputs.
  absl::StatusOr<NodeIds> AddWithOutputs(Node node);

 private:
  Scope(Frame& frame, const Scope& caller, Scope* outer);

  absl::Status ReadNode(const onnx::NodeProto& proto);
  absl::StatusOr<NodeIds> ResultsOf(const onnx::NodeProto& proto);
  absl::StatusOr<NodeIds> ReadCall(const onnx::NodeProto& proto);
  absl::StatusOr<NodeIds> ReadOperation(const onnx::NodeProto& proto,
                                        const Op& op);
  absl::Status ReadInputs(const onnx::NodeProto& proto, Node& node);
  absl::StatusOr<NodeIds> AddDraw(const onnx::NodeProto& proto, Node node);

  Frame& frame_;
  // Null for the model's own graph and for a function.
  Scope* outer_ = nullptr;
  int opset_;
  int depth_ = 0;
  absl::flat_hash_map<std::string, NodeId> ids_;
  absl::flat_hash_map<absl::string_view, const onnx::TensorProto*>
      initializers_;
  // The initializers that a caller can feed.
  absl::flat_hash_set<absl::string_view> defaults_;
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_SCOPE_H_
