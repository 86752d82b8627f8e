// Runs the calls of a program, with their views and writes, and builds the pure
// graph that has the same results.

#ifndef MISFOLD_DIALECTS_ATEN_MACHINE_H_
#define MISFOLD_DIALECTS_ATEN_MACHINE_H_

#include "dialects/aten/definition.h"

namespace misfold::aten {

// In the arguments that it takes and gives, a tensor's id is the number of a
// variable, and not of a node.
class Machine {
 public:
  explicit Machine(const Dialect& dialect);

  // A parameter or a constant.
  Argument AddLeaf(Node node);
  // `callee` is a bare name such as "add" or "add_". Several results are a
  // list.
  absl::StatusOr<Argument> Call(absl::string_view callee,
                                const Arguments& positional,
                                const Keywords& keywords = {});

  const Shape& ShapeOf(const Argument& tensor) const {
    return graph_[variables_[tensor.id].node].shape;
  }
  bool WasWritten(const Argument& input) const {
    return variables_[input.id].version > 0;
  }
  Graph Finish(const Arguments& results) &&;

 private:
  struct Variable {
    NodeId node = kNoNode;
    // For the owner of a storage, how often it was written to. For a view, the
    // owner's version when `node` was made.
    int version = 0;
    // For a view: what it is a view of, the node that first made it, and which
    // of that node's results it is.
    int parent = -1;
    NodeId view = kNoNode;
    int part = -1;
  };

  absl::StatusOr<NodeId> Add(Node node);
  // As Call, with the ids of nodes.
  absl::StatusOr<NodeId> AddCall(absl::string_view callee,
                                 const Arguments& positional,
                                 const Keywords& keywords = {},
                                 bool is_in_place = false);
  Argument NewVariable(Variable variable);
  int OwnerOf(int variable) const;
  NodeId PartOf(NodeId node, int part);
  // Applies the view that made `variable` to another node.
  absl::StatusOr<NodeId> Replay(const Variable& variable, NodeId parent);
  NodeId Read(int variable);
  Argument WithNodes(Argument argument);
  absl::Status Write(int variable, NodeId value);
  absl::StatusOr<Argument> CallInPlace(absl::string_view callee,
                                       const Arguments& positional,
                                       const Keywords& keywords);

  // The place of each element within the owner of its storage.
  absl::StatusOr<NodeId> PlacesOf(int variable);
  NodeId Offsets(const Ints& dims);
  absl::StatusOr<Tensor> ValueOfConstants(NodeId id) const;
  // The source of a write, marked where the write itself changes it first.
  absl::StatusOr<NodeId> SourceOfWrite(const Arguments& positional, int source);

  Graph graph_;
  const OpTable& ops_;
  std::vector<Variable> variables_;
};

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_MACHINE_H_
