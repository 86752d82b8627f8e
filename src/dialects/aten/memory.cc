#include "dialects/aten/memory.h"

#include "dialects/aten/binding.h"
#include "dialects/aten/storage.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

// A write goes up a chain of views, and the next read comes down it again. A
// view that would cost more than this is made of the storage in one step.
constexpr int kLongestChain = 8;
constexpr int64_t kMostSiblings = 16;

}  // namespace

int Memory::Add(Variable variable) {
  variable.object = static_cast<int>(variables_.size());
  variables_.push_back(std::move(variable));
  return variables_.back().object;
}

int Memory::AddOwner(NodeId node, const std::optional<Layout>& layout) {
  const int storage = static_cast<int>(storages_.size());
  const int owner = Add({.node = node,
                         .storage = storage,
                         .layout = layout.value_or(Layout::RowMajor(
                             builder_.graph()[node].shape.dims))});
  storages_.push_back({.owner = owner,
                       .has_true_strides = layout.has_value(),
                       .family = storage});
  return owner;
}

Memory::Variable Memory::LazyView(int parent, absl::string_view callee,
                                  Arguments arguments, const Layout& layout) {
  const Variable& from = variables_[parent];
  arguments.insert(arguments.begin(), Argument::Of(from.node));
  Node view =
      NodeOfCall(builder_.graph(), *builder_.OpsCalled(callee)[0], arguments)
          .value();
  view.shape = Shape(builder_.graph()[from.node].shape.type, layout.dims);
  const NodeId id = builder_.Append(std::move(view));
  return {.node = id,
          .storage = from.storage,
          .version = -1,
          .layout = layout,
          .parent = parent,
          .view = id,
          .depth = from.depth + 1};
}

int Memory::Whole(int storage) {
  Storage& found = storages_[storage];
  const Layout layout = variables_[found.owner].layout.value_or(Layout());
  if (layout.IsContiguous()) return found.owner;
  if (found.whole < 0)
    found.whole = Add(
        LazyView(found.owner, "permute", {Argument::IntList(layout.Order())},
                 Layout::RowMajor(Take(layout.dims, layout.Order()))));
  return found.whole;
}

std::optional<int> Memory::WholeStorageOf(int tensor) {
  if (At(tensor).is_retyped || !PlacesOf(tensor)) return std::nullopt;
  // A copy, since Become may have replaced the owner.
  const int whole = Whole(At(tensor).storage);
  return Add(LazyView(whole, "detach", {},
                      variables_[whole].layout.value_or(Layout())));
}

int Memory::AddView(int operand, NodeId view, int part, bool is_itself) {
  const NodeId node = builder_.PartOf(view, part);
  const Graph& graph = builder_.graph();
  const Variable parent = At(operand);
  Variable made = {
      .node = node,
      .storage = parent.storage,
      .version = parent.version,
      .layout = parent.layout
                    ? LayoutOfView(graph, graph[view], part, *parent.layout)
                    : std::nullopt,
      .parent = Current(operand),
      .view = view,
      .part = part,
      .depth = parent.depth + 1,
      .is_of_repeats = parent.is_of_repeats ||
                       (parent.layout && parent.layout->MayRepeat()) ||
                       (!parent.layout && MayShowAnElementTwice(graph[view])),
      .is_retyped = parent.is_retyped ||
                    graph[node].shape.type != graph[parent.node].shape.type};
  if (made.layout && !made.is_retyped &&
      (made.is_of_repeats || made.depth > kLongestChain ||
       std::ssize(graph[view].shape.parts) > kMostSiblings)) {
    const Layout layout = *made.layout;
    made = LazyView(
        Whole(parent.storage), "as_strided",
        {Argument::IntList(layout.dims), Argument::IntList(layout.strides),
         Argument::Int(layout.offset)},
        layout);
    made.node = node;
    made.version = parent.version;
  }
  const int added = Add(std::move(made));
  if (is_itself) variables_[added].object = parent.object;
  return added;
}

int Memory::AddPossibleView(int operand, NodeId node, bool is_contiguous) {
  // Only a view of a whole storage is sure to start at its first element.
  const std::optional<Layout>& old = PlacesOf(operand);
  const Shape& whole =
      builder_.graph()[variables_[StorageOf(operand).owner].node].shape;
  std::optional<Layout> layout;
  if (is_contiguous && old && !At(operand).is_retyped && old->IsDense() &&
      Product(old->dims) == whole.element_count()) {
    layout = Layout::RowMajor(old->dims);
    layout->is_plain = false;
  }
  const int family = StorageOf(operand).family;
  const int added = AddOwner(node, layout);
  storages_.back().family = family;
  storages_.back().seen_changes = storages_[family].family_changes;
  return added;
}

void Memory::NoteChange(Storage& storage) {
  storage.seen_changes = ++storages_[storage.family].family_changes;
}

void Memory::Become(int tensor, int view) {
  const int object = variables_[tensor].object;
  variables_[view].object = object;
  variables_[object].successor = view;
  // What `contiguous` gave may be the very same object.
  NoteChange(storages_[variables_[view].storage]);
}

bool Memory::WasChanged(int input) const {
  const std::optional<Layout>& before = variables_[input].layout;
  const std::optional<Layout>& after = PlacesOf(input);
  const Storage& storage = StorageOf(input);
  return storage.version > 0 || !before || !after ||
         !before->HasPlacesOf(*after) ||
         storage.seen_changes != storages_[storage.family].family_changes;
}

bool Memory::HaveCommonPlaces(int a, int b) const {
  return At(a).storage == At(b).storage && PlacesOf(a) && PlacesOf(b) &&
         ByteWidth(ShapeOf(a).type) == ByteWidth(ShapeOf(b).type);
}

absl::Status Memory::CheckDepth(int variable) const {
  MISFOLD_LIMIT(variables_[variable].depth <= kMaxNesting,
                "a write reaches a chain of views whose strides are not known, "
                "beyond the limit of ",
                kMaxNesting);
  return absl::OkStatus();
}

NodeId Memory::Refresh(int variable) {
  Variable& read = variables_[variable];
  const int version = storages_[read.storage].version;
  if (read.version != version && read.parent >= 0) {
    const NodeId parent = Refresh(read.parent);
    Node view = builder_.graph()[read.view];
    view.operands[0] = parent;
    read.node = builder_.PartOf(builder_.Append(std::move(view)), read.part);
  }
  read.version = version;
  return read.node;
}

absl::StatusOr<NodeId> Memory::Read(int tensor) {
  const Storage& storage = StorageOf(tensor);
  if (storage.seen_changes != storages_[storage.family].family_changes)
    return Unsupported(
        "a tensor may or may not have been changed in place, since misfold "
        "does not know whether an op such as reshape made a view or a copy");
  if (At(tensor).version != storage.version)
    MISFOLD_RETURN_IF_ERROR(CheckDepth(Current(tensor)));
  MISFOLD_RETURN_IF_ERROR(builder_.CheckSize());
  return Refresh(Current(tensor));
}

absl::StatusOr<NodeId> Memory::WrittenIntoParent(int variable, NodeId value) {
  Variable& written = variables_[variable];
  const Argument whole = Argument::Of(Refresh(written.parent));
  const Graph& graph = builder_.graph();
  const Shape shape = graph[whole.id].shape;
  const Node view = graph[written.view];
  const AtenSchema& schema = *SchemaOf(*view.op);
  Arguments arguments = {whole, Argument::Of(value)};
  std::string callee = absl::StrCat(schema.callee, "_scatter");
  const absl::Span<const Op* const> scatter = builder_.OpsCalled(callee);
  // Where the view lies among the elements of its parent.
  const Layout layout =
      LayoutOfView(graph, view, written.part, Layout::RowMajor(shape.dims))
          .value_or(Layout());
  if (!schema.Is(kAnyLayout)) {
    const bool is_bitcast = shape.type != view.shape.type;
    MISFOLD_ASSIGN_OR_RETURN(
        arguments[1].id,
        builder_.AddCall("view", {arguments[1],
                                  is_bitcast ? Argument::Type(shape.type)
                                             : Argument::IntList(shape.dims)}));
    callee = "copy";
  } else if (!scatter.empty() && SchemaOf(*scatter[0])->Is(kHasInPlace)) {
    const Arguments own = ArgumentsOf(graph, view);
    arguments.insert(arguments.end(), own.begin() + 1, own.end());
  } else if (Has(layout.dims, 0)) {
    return whole.id;
  } else if (layout.IsDense() &&
             Product(layout.dims) == shape.element_count()) {
    MISFOLD_ASSIGN_OR_RETURN(
        arguments[1].id,
        builder_.AddCall("permute",
                         {arguments[1], Argument::IntList(layout.Order())}));
    MISFOLD_ASSIGN_OR_RETURN(
        arguments[1].id,
        builder_.AddCall("view",
                         {arguments[1], Argument::IntList(shape.dims)}));
    callee = "copy";
  } else {
    if (written.places == kNoNode) {
      MISFOLD_RETURN_IF_ERROR(builder_.CountPlaces(Product(layout.dims)));
      written.places = builder_.AddConstant(layout.Places());
    }
    arguments.insert(arguments.begin() + 1, Argument::Of(written.places));
    callee = "put";
  }
  return builder_.AddCall(callee, arguments, {}, /*is_in_place=*/true);
}

absl::Status Memory::Write(int tensor, NodeId value) {
  int variable = Current(tensor);
  const int storage = variables_[variable].storage;
  if (storages_[storage].family < protected_storages_)
    return Unsupported("it writes to a global tensor");
  if (variables_[variable].is_of_repeats)
    return Unsupported(
        "it writes to a view of a tensor that shows an element twice");
  MISFOLD_RETURN_IF_ERROR(CheckDepth(variable));
  for (; variables_[variable].parent >= 0;
       variable = variables_[variable].parent) {
    MISFOLD_ASSIGN_OR_RETURN(value, WrittenIntoParent(variable, value));
  }
  variables_[variable].node = value;
  variables_[variable].version = ++storages_[storage].version;
  NoteChange(storages_[storage]);
  return absl::OkStatus();
}

}  // namespace misfold::aten
