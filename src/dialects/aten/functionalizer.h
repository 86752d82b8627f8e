// Runs the calls of a program, with their views and writes, and builds the pure
// graph that has the same results.

#ifndef MISFOLD_DIALECTS_ATEN_FUNCTIONALIZER_H_
#define MISFOLD_DIALECTS_ATEN_FUNCTIONALIZER_H_

#include "dialects/aten/memory.h"

namespace misfold::aten {

// In the arguments that it takes and gives, a tensor's id is its number in
// Memory, and not that of a node.
class Functionalizer {
 public:
  explicit Functionalizer(const Dialect& dialect)
      : builder_(dialect), memory_(builder_) {}
  Functionalizer(const Functionalizer&) = delete;
  Functionalizer& operator=(const Functionalizer&) = delete;

  Argument AddInput(Node node, bool is_contiguous = true);
  Argument AddConstant(Tensor value);
  // The constants so far are global.
  void EnterFunction() { memory_.ProtectConstants(); }
  // `callee` is a bare name such as "add" or "add_". Several results are a
  // list.
  absl::StatusOr<Argument> Call(absl::string_view callee,
                                const Arguments& positional,
                                Keywords keywords = {});

  const Shape& ShapeOf(const Argument& tensor) const {
    return memory_.ShapeOf(tensor.id);
  }
  // In its values, its sizes or its strides.
  bool WasChanged(const Argument& input) const {
    return memory_.WasChanged(input.id);
  }
  absl::StatusOr<Graph> Finish(const Arguments& results) &&;

 private:
  // A node, and the tensor that each of its operands is the value of.
  struct Applied {
    NodeId node;
    std::vector<int> tensors;
  };

  Argument AddLeaf(NodeId node);
  absl::Status PutNodesIn(Argument& argument);
  absl::StatusOr<Applied> Apply(absl::string_view callee,
                                const Arguments& positional,
                                const Keywords& keywords, bool is_in_place);
  int ResultOf(absl::string_view callee, const Applied& call, int part);
  absl::StatusOr<Argument> CallForResults(absl::string_view callee,
                                          const Arguments& positional,
                                          const Keywords& keywords);
  absl::StatusOr<Argument> CallOnStorage(absl::string_view callee,
                                         const Arguments& positional,
                                         const Keywords& keywords);
  absl::StatusOr<Argument> CallInPlace(absl::string_view callee,
                                       const Arguments& positional,
                                       const Keywords& keywords);
  absl::StatusOr<Argument> InFormat(const Argument& x, const Argument& format,
                                    bool is_new);

  CallBuilder builder_;
  Memory memory_;
};

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_FUNCTIONALIZER_H_
