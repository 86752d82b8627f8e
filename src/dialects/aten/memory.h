// The tensors of a running program: which of them share a storage, and which
// node of the pure graph has the value of each at present.

#ifndef MISFOLD_DIALECTS_ATEN_MEMORY_H_
#define MISFOLD_DIALECTS_ATEN_MEMORY_H_

#include "dialects/aten/call_builder.h"
#include "dialects/aten/layout.h"

namespace misfold::aten {

// A tensor is known by its number.
class Memory {
 public:
  explicit Memory(CallBuilder& builder) : builder_(builder) {}

  // A tensor with a storage of its own. `layout` is empty if it is not known.
  int AddOwner(NodeId node, const std::optional<Layout>& layout);
  // The result of the node `view`, or this part of it. With `is_itself`, Python
  // has one object for it and its operand.
  int AddView(int operand, NodeId view, int part, bool is_itself);
  // A result that is a view or a copy, depending on strides that are not known.
  // After a write to one of the two, the other cannot be read.
  int AddPossibleView(int operand, NodeId node, bool is_contiguous);
  // From now on `tensor` is `view`, as after `t_`.
  void Become(int tensor, int view);
  // A write to what was made before this call outlives the program's function.
  void ProtectConstants() { protected_storages_ = std::ssize(storages_); }

  absl::StatusOr<NodeId> Read(int tensor);
  absl::Status Write(int tensor, NodeId value);

  // As of now, for a tensor that Become has replaced.
  int Current(int tensor) const {
    return std::max(tensor, variables_[variables_[tensor].object].successor);
  }
  const Shape& ShapeOf(int tensor) const {
    return builder_.graph()[At(tensor).node].shape;
  }
  bool WasChanged(int input) const;
  bool IsView(int tensor) const { return At(tensor).parent >= 0; }
  bool MayShare(int a, int b) const {
    return StorageOf(a).family == StorageOf(b).family;
  }
  // Whether the two PlacesOf count in one storage, in elements of one size.
  bool HaveCommonPlaces(int a, int b) const;
  // Where the strides of the storage are not known, this is as if it were
  // contiguous. That still says which elements are the same.
  const std::optional<Layout>& PlacesOf(int tensor) const {
    return At(tensor).layout;
  }
  // PyTorch's own strides, if they are known.
  std::optional<Layout> LayoutOf(int tensor) const {
    return StorageOf(tensor).has_true_strides ? PlacesOf(tensor) : std::nullopt;
  }
  // A view of the whole storage in its order, if PlacesOf counts in that.
  std::optional<int> WholeStorageOf(int tensor);

 private:
  struct Variable {
    NodeId node = kNoNode;
    int storage = 0;
    // How often the storage had been written to when `node` was made.
    int version = 0;
    std::optional<Layout> layout;
    // The first variable of its Python object, which holds the one that Become
    // gave that object.
    int object = 0;
    int successor = -1;
    // For a view: what it is a view of, a node that makes it of that, and which
    // of that node's results it is.
    int parent = -1;
    NodeId view = kNoNode;
    int part = -1;
    int depth = 0;
    // A constant with the offset of each element within the parent.
    NodeId places = kNoNode;
    // It is made of a view that shows an element twice, or of another type.
    bool is_of_repeats = false;
    bool is_retyped = false;
  };

  struct Storage {
    int owner = 0;
    bool has_true_strides = false;
    int version = 0;
    int whole = -1;
    // The first of the storages that may be this one. That one counts the
    // changes to all, and a storage that missed any has no known value.
    int family = 0;
    int family_changes = 0;
    int seen_changes = 0;
  };

  const Variable& At(int tensor) const { return variables_[Current(tensor)]; }
  const Storage& StorageOf(int tensor) const {
    return storages_[At(tensor).storage];
  }
  int Add(Variable variable);
  void NoteChange(Storage& storage);
  // A node for the view `callee` of `parent`, which is only made when read.
  Variable LazyView(int parent, absl::string_view callee, Arguments arguments,
                    const Layout& layout);
  int Whole(int storage);
  absl::Status CheckDepth(int variable) const;
  NodeId Refresh(int variable);
  absl::StatusOr<NodeId> WrittenIntoParent(int variable, NodeId value);

  CallBuilder& builder_;
  std::vector<Variable> variables_;
  std::vector<Storage> storages_;
  int64_t protected_storages_ = 0;
};

}  // namespace misfold::aten

#endif  // MISFOLD_DIALECTS_ATEN_MEMORY_H_
