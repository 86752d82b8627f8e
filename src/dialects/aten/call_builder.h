// Builds a graph from calls that name their op as a program does.

#ifndef MISFOLD_DIALECTS_ATEN_CALL_BUILDER_H_
#define MISFOLD_DIALECTS_ATEN_CALL_BUILDER_H_

#include "dialects/aten/definition.h"

namespace misfold::aten {

// A short program can ask for much, so these bound what reading it may make.
// Each result of an op with several counts as a node.
inline constexpr int64_t kMostProgramNodes = 1 << 16;
// The indices of the elements that writes to views reach.
inline constexpr int64_t kMostPlaces = 1 << 24;

// In the arguments that it takes, a tensor's id is that of a node.
class CallBuilder {
 public:
  explicit CallBuilder(const Dialect& dialect);

  const Graph& graph() const { return graph_; }
  // The ops that have a bare name such as "add", in the order to try them.
  absl::Span<const Op* const> OpsCalled(absl::string_view callee) const;

  absl::StatusOr<NodeId> AddCall(absl::string_view callee,
                                 const Arguments& positional,
                                 const Keywords& keywords = {},
                                 bool is_in_place = false);
  // For a node that has its shape.
  NodeId Append(Node node);
  NodeId AddConstant(Tensor value);
  // The node itself if `part` is negative.
  NodeId PartOf(NodeId node, int part);
  // Empty if it depends on an input.
  std::optional<Tensor> ValueOfConstants(NodeId id);

  absl::Status CountPlaces(int64_t count);
  absl::Status CheckSize() const;

  Graph Finish(const NodeIds& outputs) &&;

 private:
  Graph graph_;
  const OpTable& ops_;
  int64_t nodes_ = 0;
  int64_t places_ = 0;
};

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_CALL_BUILDER_H_
