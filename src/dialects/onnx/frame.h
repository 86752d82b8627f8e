// A graph that the reader is building: the model's own, or a body. It can
// constant-fold any of its nodes, which is needed when a value decides a shape.

#ifndef MISFOLD_DIALECTS_ONNX_FRAME_H_
#define MISFOLD_DIALECTS_ONNX_FRAME_H_

#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "dialects/onnx/functions.h"
#include "dialects/onnx/random.h"
#include "ir/dialect.h"

namespace misfold {

// What all frames of one model share.
struct Reading {
  const OnnxFunctions& functions;
  const std::vector<const Graph*>& relatives;
  // Keeps the model alive for weights that point into it.
  std::shared_ptr<const void> model;
  // The value of a parameter of the model's own graph.
  std::function<absl::StatusOr<Tensor>(NodeId)> value_of_input;
  int64_t held_elements = 0;
  // How many more nodes may be read. Nodes of unrolled loops and of abandoned
  // bodies count too.
  int64_t nodes_left = 0;
  std::map<DrawKind, int64_t> draws;
  bool draws_decide_sizes = false;
  // Then the model is invalid at all sizes, whichever path it takes.
  bool uses_undefined_name = false;
  SizeReading size_reading = SizeReading::kFirst;
  bool has_two_readings = false;
  std::vector<TakenBranch> taken_branches;
};

class Frame {
 public:
  Frame(Reading& reading, Graph start, Frame* outer = nullptr)
      : reading_(reading), graph_(std::move(start)), outer_(outer) {}

  Reading& reading() { return reading_; }
  Graph& graph() { return graph_; }
  bool is_body() const { return outer_ != nullptr; }
  // Returns a copy, since adding a node may move the others in memory.
  Shape shape(NodeId id) const { return graph_[id].shape; }

  // Keeps UnusedName from giving this one.
  void Reserve(const std::string& name) { names_.insert(name); }
  std::string UnusedName(const std::string& stem);

  // Infers the node's shape.
  absl::StatusOr<NodeId> Add(Node node);
  // For the ops that the reader adds itself. The name may be empty.
  absl::StatusOr<NodeId> Add(absl::string_view op, NodeIds operands,
                             absl::string_view field = "", Ints values = {});
  absl::StatusOr<NodeId> AddConstant(absl::string_view op, Tensor value);
  // Adds a parameter to a body. The inputs that its subgraph declares come
  // before any captured value.
  NodeId AddParameter(Shape shape);
  // The parameter that stands for a node of the outer frame.
  NodeId Capture(NodeId outer_id);

  // The node's value. Each node is evaluated once. The error is
  // FailedPrecondition if it depends on what a loop gives its body.
  absl::StatusOr<Tensor> Fold(NodeId id);
  // The names of the model's inputs whose values, and not only whose shapes,
  // the node depends on.
  std::vector<std::string> InputsBehind(NodeId id) const;

  // Ends a body, and adds the outer nodes that it needs to `captures`.
  void SetResults(const NodeIds& results, NodeIds& captures);
  // After that: the body, with a parameter for each of `captures`.
  Body Finish(const NodeIds& captures) &&;

 private:
  absl::StatusOr<Tensor> ValueOfParameter(NodeId id);
  absl::StatusOr<Tensor> Compute(NodeId id);

  Reading& reading_;
  Graph graph_;
  Frame* outer_;
  int64_t parameters_ = 0;
  absl::flat_hash_set<std::string> names_;
  absl::flat_hash_map<std::string, int> last_suffix_;
  // From outer nodes to parameters, and back.
  absl::flat_hash_map<NodeId, NodeId> captures_;
  std::map<NodeId, NodeId> sources_;
  absl::flat_hash_map<NodeId, Tensor> folded_;
  absl::flat_hash_set<NodeId> random_values_;
};

}  // namespace misfold

#endif  // MISFOLD_DIALECTS_ONNX_FRAME_H_
