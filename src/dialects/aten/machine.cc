#include "dialects/aten/machine.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "dialects/aten/binding.h"
#include "dialects/aten/storage.h"
#include "interp/interpreter.h"
#include "ir/dialect.h"
#include "ir/edit.h"
#include "ir/verifier.h"

namespace misfold::aten {
namespace {

absl::Span<const Op* const> OpsCalled(const OpTable& ops,
                                      absl::string_view callee) {
  static const auto* const by_callee = [&] {
    auto* table =
        new absl::flat_hash_map<absl::string_view, std::vector<const Op*>>;
    for (const Op& op : ops.ops()) {
      const AtenSchema* schema = SchemaOf(op);
      if (schema == nullptr) continue;
      (*table)[schema->callee].push_back(&op);
      for (absl::string_view synonym :
           absl::StrSplit(schema->definition.synonyms, ' ', absl::SkipEmpty()))
        (*table)[synonym].push_back(&op);
    }
    return table;
  }();
  const auto found = by_callee->find(callee);
  return found == by_callee->end() ? absl::Span<const Op* const>()
                                   : found->second;
}

}  // namespace

Machine::Machine(const Dialect& dialect)
    : graph_{.dialect = &dialect}, ops_(dialect.ops()) {}

absl::StatusOr<NodeId> Machine::Add(Node node) {
  MISFOLD_ASSIGN_OR_RETURN(node.shape, InferShape(graph_, node));
  return graph_.Append(std::move(node));
}

Argument Machine::NewVariable(Variable variable) {
  variables_.push_back(variable);
  return Argument::Of(static_cast<int>(variables_.size()) - 1);
}

Argument Machine::AddLeaf(Node node) {
  return NewVariable({graph_.Append(std::move(node))});
}

absl::StatusOr<NodeId> Machine::AddCall(absl::string_view callee,
                                        const Arguments& positional,
                                        const Keywords& keywords,
                                        bool is_in_place) {
  absl::Status failure;
  for (const Op* op : OpsCalled(ops_, callee)) {
    const absl::StatusOr<Arguments> arguments =
        MatchArguments(*SchemaOf(*op), positional, keywords);
    absl::StatusOr<Node> node =
        arguments.ok()
            ? NodeOfCall(graph_, *op, *arguments,
                         is_in_place && SchemaOf(*op)->Is(kHasInPlace))
            : arguments.status();
    const bool fits = node.ok();
    absl::StatusOr<NodeId> id = fits ? Add(*std::move(node)) : node.status();
    if (id.ok()) return id;
    // The form whose parameters fit knows best what is wrong.
    if (failure.ok() || fits) failure = At(callee, id.status());
  }
  return failure.ok() ? absl::UnimplementedError(
                            absl::StrCat("misfold has no op ", callee))
                      : failure;
}

int Machine::OwnerOf(int variable) const {
  while (variables_[variable].parent >= 0)
    variable = variables_[variable].parent;
  return variable;
}

NodeId Machine::PartOf(NodeId node, int part) {
  return part < 0 ? node
                  : graph_.Append({.op = ops_.Find("get-tuple-element"),
                                   .shape = graph_[node].shape.parts[part],
                                   .operands = {node},
                                   .attributes = {{part}}});
}

absl::StatusOr<NodeId> Machine::Replay(const Variable& variable,
                                       NodeId parent) {
  Node view = graph_[variable.view];
  view.operands[0] = parent;
  MISFOLD_ASSIGN_OR_RETURN(const NodeId id, Add(std::move(view)));
  return PartOf(id, variable.part);
}

NodeId Machine::Read(int variable) {
  const int version = variables_[OwnerOf(variable)].version;
  if (Variable& read = variables_[variable]; read.version != version) {
    read.node = Replay(read, Read(read.parent)).value();
    read.version = version;
  }
  return variables_[variable].node;
}

Argument Machine::WithNodes(Argument argument) {
  if (argument.is_tensor()) argument.id = Read(argument.id);
  for (Argument& item : argument.items) item = WithNodes(std::move(item));
  return argument;
}

NodeId Machine::Offsets(const Ints& dims) {
  Tensor offsets = Tensor::ForNumbers(Shape(DType::kS64, dims));
  for (int64_t i = 0; i < offsets.size(); ++i)
    offsets.Set(i, Element::Integer(i));
  return graph_.Append({.op = ops_.Find("constant"),
                        .shape = offsets.shape(),
                        .literal = offsets});
}

absl::StatusOr<Tensor> Machine::ValueOfConstants(NodeId id) const {
  Graph part = graph_;
  part.root = id;
  RemoveDeadNodes(part, /*drop_parameters=*/true);
  MISFOLD_REQUIRE(Parameters(part).empty(), "it depends on an input");
  MISFOLD_ASSIGN_OR_RETURN(const Tensors values, Evaluate(part, {}));
  return values[0];
}

absl::Status Machine::Write(int variable, NodeId value) {
  const Variable written = variables_[variable];
  if (written.parent < 0) {
    variables_[variable] = {value, written.version + 1};
    return absl::OkStatus();
  }
  const Argument whole = Argument::Of(Read(written.parent));
  const Shape shape = graph_[whole.id].shape;
  const Node view = graph_[written.view];
  const AtenSchema& schema = *SchemaOf(*view.op);
  Arguments arguments = {whole, Argument::Of(value)};
  std::string callee = absl::StrCat(schema.callee, "_scatter");
  if (!schema.Is(kAnyLayout)) {
    const bool is_bitcast = shape.type != view.shape.type;
    MISFOLD_ASSIGN_OR_RETURN(
        arguments[1].id,
        AddCall("view",
                {arguments[1], is_bitcast ? Argument::Type(shape.type)
                                          : Argument::IntList(shape.dims)}));
    callee = "copy";
  } else if (!OpsCalled(ops_, callee).empty()) {
    const Arguments own = ArgumentsOf(graph_, view);
    arguments.insert(arguments.end(), own.begin() + 1, own.end());
  } else {
    MISFOLD_ASSIGN_OR_RETURN(const NodeId offsets,
                             Replay(written, Offsets(shape.dims)));
    MISFOLD_ASSIGN_OR_RETURN(const Tensor places, ValueOfConstants(offsets));
    arguments.insert(arguments.begin() + 1,
                     Argument::Of(graph_.Append({.op = ops_.Find("constant"),
                                                 .shape = places.shape(),
                                                 .literal = places})));
    callee = "put";
  }
  MISFOLD_ASSIGN_OR_RETURN(const NodeId changed, AddCall(callee, arguments, {},
                                                         /*is_in_place=*/true));
  return Write(written.parent, changed);
}

absl::StatusOr<NodeId> Machine::PlacesOf(int variable) {
  const Variable view = variables_[variable];
  if (view.parent < 0) return Offsets(Ints(graph_[view.node].shape.dims));
  MISFOLD_REQUIRE(graph_[view.node].shape.type ==
                      graph_[variables_[view.parent].node].shape.type,
                  "its elements are not those of its owner");
  MISFOLD_ASSIGN_OR_RETURN(const NodeId outer, PlacesOf(view.parent));
  return graph_[view.view].op->name == "aten.to" ? outer : Replay(view, outer);
}

// A kernel on the CPU writes in row-major order. So an element is spoiled if
// its place is among those that were written before it.
absl::StatusOr<NodeId> Machine::SourceOfWrite(const Arguments& positional,
                                              int source) {
  MISFOLD_ASSIGN_OR_RETURN(NodeId written, PlacesOf(positional[0].id));
  if (positional[1].is_list()) {
    MISFOLD_ASSIGN_OR_RETURN(
        written,
        AddCall("index", {Argument::Of(written), WithNodes(positional[1])}));
  }
  const Argument dims = Argument::IntList(graph_[written].shape.dims);
  MISFOLD_ASSIGN_OR_RETURN(NodeId read, PlacesOf(source));
  MISFOLD_ASSIGN_OR_RETURN(read, AddCall("expand", {Argument::Of(read), dims}));
  MISFOLD_ASSIGN_OR_RETURN(const Tensor targets, ValueOfConstants(written));
  MISFOLD_ASSIGN_OR_RETURN(const Tensor origins, ValueOfConstants(read));
  Tensor is_spoiled(targets.shape().WithType(DType::kPred));
  Tensor writers(targets.shape());
  absl::flat_hash_map<int64_t, int64_t> writer_of;
  for (int64_t i = 0; i < targets.size(); ++i) {
    const auto writer = writer_of.find(origins.At(i).bits);
    is_spoiled[i] = Element::Integer(writer != writer_of.end() ? 1 : 0);
    writers[i] =
        Element::Integer(writer != writer_of.end() ? writer->second : i);
    if (targets.At(i).bits != origins.At(i).bits)
      writer_of[targets.At(i).bits] = i;
  }
  if (IsAllZeros(is_spoiled)) return Read(source);
  const auto constant = [&](const Tensor& value) {
    return Argument::Of(graph_.Append({.op = ops_.Find("constant"),
                                       .shape = value.shape(),
                                       .literal = value}));
  };
  return AddCall("overwritten", {Argument::Of(Read(source)),
                                 constant(is_spoiled), constant(writers)});
}

absl::StatusOr<Argument> Machine::CallInPlace(absl::string_view callee,
                                              const Arguments& positional,
                                              const Keywords& keywords) {
  MISFOLD_REQUIRE(!positional.empty() && positional[0].is_tensor(), callee,
                  "_ needs a tensor");
  const int self = positional[0].id;
  Arguments nodes = WithNodes(Argument::List(positional)).items;
  const bool copies = callee == "copy" || absl::EndsWith(callee, "index_put");
  if (const size_t k = callee == "copy" ? 1 : 2;
      copies && k < nodes.size() && nodes[k].is_tensor() &&
      OwnerOf(positional[k].id) == OwnerOf(self))
    nodes[k].id =
        SourceOfWrite(positional, positional[k].id).value_or(nodes[k].id);
  const Shape shape = graph_[nodes[0].id].shape;
  const bool is_part = variables_[self].parent >= 0;
  NodeId value = callee == "copy" && is_part && nodes.size() == 2 &&
                         nodes[1].is_tensor() &&
                         graph_[nodes[1].id].shape == shape
                     ? nodes[1].id
                     : kNoNode;
  if (value == kNoNode) {
    MISFOLD_ASSIGN_OR_RETURN(
        value, AddCall(callee, nodes, keywords, /*is_in_place=*/true));
    if (!HasFlag(graph_[value], kInPlaceField)) {
      MISFOLD_ASSIGN_OR_RETURN(
          value, AddCall("copy", {nodes[0], Argument::Of(value)}, {},
                         /*is_in_place=*/true));
    }
  }
  MISFOLD_RETURN_IF_ERROR(Write(self, value));
  return positional[0];
}

absl::StatusOr<Argument> Machine::Call(absl::string_view callee,
                                       const Arguments& positional,
                                       const Keywords& keywords) {
  if (absl::StrContains(callee, "upsample_") && positional.size() > 2 &&
      positional[0].is_tensor() && keywords.empty() &&
      (positional[1].is_none() || positional.back().is_list())) {
    Arguments plain(positional.begin(), positional.end() - 1);
    const Ints dims = ShapeOf(positional[0]).dims;
    MISFOLD_REQUIRE(positional[1].is_none() &&
                        positional.back().items.size() + 2 == dims.size(),
                    callee, " needs sizes, or a scale for each axis");
    Ints sizes;
    for (const Argument& scale : positional.back().items) {
      sizes.push_back(
          Argument::Float(static_cast<double>(dims[sizes.size() + 2]) *
                          scale.number)
              .integer());
      plain.push_back(scale);
    }
    plain[1] = Argument::IntList(sizes);
    return Call(callee, plain);
  }
  Keywords named = keywords;
  for (auto& [name, argument] : named)
    argument = WithNodes(std::move(argument));
  // An op such as squeeze_ changes only the view.
  if (!absl::EndsWith(callee, "__") && absl::ConsumeSuffix(&callee, "_") &&
      (OpsCalled(ops_, callee).empty() ||
       !SchemaOf(*OpsCalled(ops_, callee)[0])->Is(kView)))
    return CallInPlace(callee, positional, named);
  MISFOLD_ASSIGN_OR_RETURN(
      const NodeId id,
      AddCall(callee, WithNodes(Argument::List(positional)).items, named));
  Variable result;
  if (IsView(graph_, graph_[id]) && !positional.empty())
    result = {.version = variables_[OwnerOf(positional[0].id)].version,
              .parent = positional[0].id,
              .view = id};
  const auto with_part = [&](int part) {
    result.part = part;
    result.node = PartOf(id, part);
    return NewVariable(result);
  };
  if (!graph_[id].shape.is_tuple()) return with_part(-1);
  Argument parts = Argument::List({});
  for (int part = 0; part < std::ssize(graph_[id].shape.parts); ++part)
    parts.items.push_back(with_part(part));
  return parts;
}

Graph Machine::Finish(const Arguments& results) && {
  NodeIds outputs;
  for (const Argument& result : results) outputs.push_back(Read(result.id));
  SetOutputs(ops_, graph_, outputs);
  RemoveDeadNodes(graph_);
  return std::move(graph_);
}

}  // namespace misfold::aten
