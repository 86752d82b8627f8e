#include "dialects/aten/functionalizer.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "dialects/aten/binding.h"
#include "dialects/aten/call.h"
#include "dialects/aten/overlap.h"
#include "dialects/aten/storage.h"
#include "value/index.h"

namespace misfold::aten {
namespace {

// What a result has in common with the first operand.
enum class Sharing { kNothing, kStorage, kObject, kUnknown };

// `layout` is that operand's.
Sharing SharingOf(absl::string_view callee, const Graph& graph,
                  const Node& node, const std::optional<Layout>& layout) {
  if (!IsView(graph, node)) return Sharing::kNothing;
  const Ints& dims = graph[node.operands[0]].shape.dims;
  if (callee == "to" || callee == "dropout" || callee == "lift_fresh" ||
      (callee == "flatten" && node.shape.dims == dims))
    return Sharing::kObject;
  if (callee == "einsum") return Sharing::kUnknown;
  const bool reshapes =
      (callee == "reshape" || callee == "flatten") && node.shape.dims != dims;
  if (!reshapes && callee != "contiguous") return Sharing::kStorage;
  if (!layout) return Sharing::kUnknown;
  if (!reshapes)
    return layout->IsContiguous() ? Sharing::kObject : Sharing::kNothing;
  return LayoutOfView(graph, node, -1, *layout) ? Sharing::kStorage
                                                : Sharing::kNothing;
}

// In the order of a node's operands, where a list comes last.
std::vector<int> TensorsAmong(const Arguments& arguments) {
  std::vector<int> tensors;
  for (const Argument& argument : arguments) {
    if (argument.is_tensor()) tensors.push_back(argument.id);
  }
  for (const Argument& argument : arguments) {
    for (const Argument& item : argument.items) {
      if (item.is_tensor()) tensors.push_back(item.id);
    }
  }
  return tensors;
}

absl::Status MayOrMayNotCopy(absl::string_view callee) {
  return At(callee, Unsupported("misfold does not know whether it copies"));
}

bool TakesMemoryFormat(absl::string_view callee) {
  return callee == "clone" || callee == "contiguous" || callee == "to" ||
         callee == "_to_copy" || callee == "empty" ||
         absl::EndsWith(callee, "_like");
}

}  // namespace

Argument Functionalizer::AddLeaf(NodeId node) {
  return Argument::Of(memory_.AddOwner(
      node, Layout::RowMajor(builder_.graph()[node].shape.dims)));
}

Argument Functionalizer::AddInput(Node node, bool is_contiguous) {
  const NodeId id = builder_.Append(std::move(node));
  return is_contiguous ? AddLeaf(id)
                       : Argument::Of(memory_.AddOwner(id, std::nullopt));
}

Argument Functionalizer::AddConstant(Tensor value) {
  return AddLeaf(builder_.AddConstant(std::move(value)));
}

absl::Status Functionalizer::PutNodesIn(Argument& argument) {
  if (argument.is_tensor()) {
    MISFOLD_ASSIGN_OR_RETURN(argument.id, memory_.Read(argument.id));
  }
  for (Argument& item : argument.items)
    MISFOLD_RETURN_IF_ERROR(PutNodesIn(item));
  return absl::OkStatus();
}

absl::StatusOr<Functionalizer::Applied> Functionalizer::Apply(
    absl::string_view callee, const Arguments& positional,
    const Keywords& keywords, bool is_in_place) {
  MISFOLD_RETURN_IF_ERROR(builder_.CheckSize());
  Argument nodes = Argument::List(positional);
  Keywords named_nodes = keywords;
  MISFOLD_RETURN_IF_ERROR(PutNodesIn(nodes));
  for (auto& [name, argument] : named_nodes)
    MISFOLD_RETURN_IF_ERROR(PutNodesIn(argument));
  MISFOLD_ASSIGN_OR_RETURN(
      const NodeId node,
      builder_.AddCall(callee, nodes.items, named_nodes, is_in_place));
  MISFOLD_ASSIGN_OR_RETURN(const Arguments arguments,
                           MatchArguments(*SchemaOf(*builder_.graph()[node].op),
                                          positional, keywords));
  return Applied{node, TensorsAmong(arguments)};
}

int Functionalizer::ResultOf(absl::string_view callee, const Applied& call,
                             int part) {
  const Graph& graph = builder_.graph();
  std::vector<std::optional<Layout>> layouts;
  for (int tensor : call.tensors) layouts.push_back(memory_.LayoutOf(tensor));
  const Sharing sharing =
      layouts.empty() ? Sharing::kNothing
                      : SharingOf(callee, graph, graph[call.node], layouts[0]);
  if (sharing == Sharing::kUnknown)
    return memory_.AddPossibleView(call.tensors[0], call.node,
                                   callee == "contiguous");
  if (sharing != Sharing::kNothing)
    return memory_.AddView(call.tensors[0], call.node, part,
                           sharing == Sharing::kObject);
  const NodeId node = builder_.PartOf(call.node, part);
  const Ints& dims = graph[node].shape.dims;
  return memory_.AddOwner(node,
                          IsView(graph, graph[call.node])
                              ? Layout::RowMajor(dims)
                              : LayoutOfNew(graph[call.node], dims, layouts));
}

absl::StatusOr<Argument> Functionalizer::CallForResults(
    absl::string_view callee, const Arguments& positional,
    const Keywords& keywords) {
  MISFOLD_ASSIGN_OR_RETURN(
      const Applied call,
      Apply(callee, positional, keywords, /*is_in_place=*/false));
  if (SchemaOf(*builder_.graph()[call.node].op)->Is(kKeepsStrides)) {
    // PyTorch gives up the strides only of an expanded tensor.
    const std::optional<Layout>& self = memory_.PlacesOf(call.tensors[0]);
    if (self && self->MayRepeat() && !self->IsExpanded())
      return At(callee, Unsupported("its result would show an element twice"));
  }
  const Shape shape = builder_.graph()[call.node].shape;
  if (!shape.is_tuple()) return Argument::Of(ResultOf(callee, call, -1));
  Argument parts = Argument::List({});
  for (int part = 0; part < std::ssize(shape.parts); ++part)
    parts.items.push_back(Argument::Of(ResultOf(callee, call, part)));
  return parts;
}

// PyTorch's as_strided counts in the storage, and the graph's counts in the
// elements of its operand.
absl::StatusOr<Argument> Functionalizer::CallOnStorage(
    absl::string_view callee, const Arguments& positional,
    const Keywords& keywords) {
  absl::StatusOr<Arguments> arguments = MatchArguments(
      *SchemaOf(*builder_.OpsCalled(callee)[0]), positional, keywords);
  if (!arguments.ok() || !arguments->front().is_tensor())
    return CallForResults(callee, positional, keywords);
  Argument& self = arguments->front();
  const std::optional<Layout> layout = memory_.LayoutOf(self.id);
  const bool is_contiguous = layout && layout->IsContiguous();
  if (is_contiguous && layout->offset == 0) {
    absl::StatusOr<Argument> result = CallForResults(callee, *arguments, {});
    if (result.ok() || !memory_.IsView(self.id)) return result;
  }
  const std::optional<int> whole = memory_.WholeStorageOf(self.id);
  if (!is_contiguous || !whole || callee != "as_strided" ||
      Has(layout->dims, 0))
    return At(callee, Unsupported("its operand is not sure to be contiguous"));
  self.id = *whole;
  if (arguments->back().is_none())
    arguments->back() = Argument::Int(layout->offset);
  return CallForResults(callee, *arguments, {});
}

absl::StatusOr<Argument> Functionalizer::CallInPlace(
    absl::string_view callee, const Arguments& positional,
    const Keywords& keywords) {
  MISFOLD_REQUIRE(!positional.empty() && positional[0].is_tensor(), callee,
                  "_ needs a tensor");
  const int self = positional[0].id;
  if (const auto ops = builder_.OpsCalled(callee);
      !ops.empty() && SchemaOf(*ops[0])->Is(kView)) {
    MISFOLD_ASSIGN_OR_RETURN(const Argument view,
                             Call(callee, positional, keywords));
    MISFOLD_REQUIRE(view.is_tensor() && memory_.IsView(view.id),
                    "PyTorch has no op ", callee, "_");
    memory_.Become(self, view.id);
    return positional[0];
  }
  MISFOLD_ASSIGN_OR_RETURN(
      const Applied call,
      Apply(callee, positional, keywords, /*is_in_place=*/true));
  const Graph& graph = builder_.graph();
  Node node = graph[call.node];
  const Shape shape = memory_.ShapeOf(self);
  MISFOLD_REQUIRE(!node.shape.is_tuple() && node.shape.dims == shape.dims &&
                      CanCast(node.shape.type, shape.type),
                  callee,
                  ": its result does not fit the tensor that it writes to");
  const absl::StatusOr<NodeId> spoiled =
      SpoiledSource(builder_, memory_, call.node, call.tensors);
  MISFOLD_RETURN_IF_ERROR(At(callee, spoiled.status()));
  NodeId value = call.node;
  if (*spoiled != kNoNode) {
    node.operands[1] = *spoiled;
    value = builder_.Append(node);
  }
  if (callee == "copy" && memory_.IsView(self) &&
      graph[node.operands[1]].shape == shape) {
    value = node.operands[1];
  } else if (!HasFlag(node, kInPlaceField)) {
    MISFOLD_ASSIGN_OR_RETURN(
        value,
        builder_.AddCall("copy",
                         {Argument::Of(node.operands[0]), Argument::Of(value)},
                         {}, /*is_in_place=*/true));
  }
  MISFOLD_RETURN_IF_ERROR(At(callee, memory_.Write(self, value)));
  return positional[0];
}

// A node has no field for a memory format. These views give a target the same
// strides.
absl::StatusOr<Argument> Functionalizer::InFormat(const Argument& x,
                                                  const Argument& format,
                                                  bool is_new) {
  const Ints dims = ShapeOf(x).dims;
  Ints order = Sequence(std::ssize(dims));
  if (format.text != "contiguous_format") {
    MISFOLD_REQUIRE((format.text == "channels_last" && dims.size() == 4) ||
                        (format.text == "channels_last_3d" && dims.size() == 5),
                    "memory_format does not suit the tensor");
    if (!is_new && Has(dims, 0)) return MayOrMayNotCopy("contiguous");
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  }
  const std::optional<Layout> layout = memory_.LayoutOf(x.id);
  const bool is_in_format =
      layout && Take(layout->strides, order) ==
                    Layout::RowMajor(Take(dims, order)).strides;
  // A new tensor has the format also in the strides of axes of size 1.
  if (is_in_format &&
      (!is_new || (layout->is_plain && absl::c_is_sorted(order))))
    return x;
  if (absl::c_is_sorted(order)) return Call("contiguous", {x});
  MISFOLD_ASSIGN_OR_RETURN(Argument moved,
                           Call("permute", {x, Argument::IntList(order)}));
  MISFOLD_ASSIGN_OR_RETURN(moved, Call("contiguous", {moved}));
  return Call("permute", {moved, Argument::IntList(InversePermutation(order))});
}

absl::StatusOr<Argument> Functionalizer::Call(absl::string_view callee,
                                              const Arguments& positional,
                                              Keywords keywords) {
  if (!absl::EndsWith(callee, "__") && absl::ConsumeSuffix(&callee, "_"))
    return CallInPlace(callee, positional, keywords);
  if (callee == "as_strided" || callee == "as_strided_scatter")
    return CallOnStorage(callee, positional, keywords);
  Argument format;
  if (TakesMemoryFormat(callee)) {
    if (auto given = keywords.extract("memory_format")) format = given.mapped();
  }
  const bool keeps_format =
      format.is_none() ||
      format.text ==
          (callee == "contiguous" ? "contiguous_format" : "preserve_format");
  if (!keeps_format && callee == "contiguous" && positional.size() == 1 &&
      positional[0].is_tensor() && keywords.empty())
    return InFormat(positional[0], format, /*is_new=*/false);
  MISFOLD_ASSIGN_OR_RETURN(Argument result,
                           CallForResults(callee, positional, keywords));
  if (keeps_format) return result;
  if (callee == "contiguous" || memory_.IsView(result.id))
    return MayOrMayNotCopy(callee);
  return InFormat(result, format, /*is_new=*/true);
}

absl::StatusOr<Graph> Functionalizer::Finish(const Arguments& results) && {
  NodeIds outputs;
  for (const Argument& result : results) {
    MISFOLD_ASSIGN_OR_RETURN(outputs.emplace_back(), memory_.Read(result.id));
  }
  return std::move(builder_).Finish(outputs);
}

}  // namespace misfold::aten
