#include "dialects/aten/call_builder.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_split.h"
#include "dialects/aten/binding.h"
#include "interp/interpreter.h"
#include "ir/builder.h"
#include "ir/dialect.h"
#include "ir/edit.h"
#include "ir/verifier.h"

namespace misfold::aten {

CallBuilder::CallBuilder(const Dialect& dialect)
    : graph_{.dialect = &dialect}, ops_(dialect.ops()) {}

absl::Span<const Op* const> CallBuilder::OpsCalled(
    absl::string_view callee) const {
  static const auto* const by_callee = [&] {
    auto* table =
        new absl::flat_hash_map<absl::string_view, std::vector<const Op*>>;
    for (const Op& op : ops_.ops()) {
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

absl::StatusOr<NodeId> CallBuilder::AddCall(absl::string_view callee,
                                            const Arguments& positional,
                                            const Keywords& keywords,
                                            bool is_in_place) {
  absl::Status failure;
  for (const Op* op : OpsCalled(callee)) {
    const absl::StatusOr<Arguments> arguments =
        MatchArguments(*SchemaOf(*op), positional, keywords);
    absl::StatusOr<Node> node =
        arguments.ok()
            ? NodeOfCall(graph_, *op, *arguments,
                         is_in_place && SchemaOf(*op)->Is(kHasInPlace))
            : arguments.status();
    absl::StatusOr<Shape> shape =
        node.ok() ? InferShape(graph_, *node) : node.status();
    if (shape.ok()) {
      node->shape = *std::move(shape);
      return Append(*std::move(node));
    }
    // The form whose parameters fit knows best what is wrong.
    if (failure.ok() || node.ok()) failure = At(callee, shape.status());
  }
  return failure.ok() ? Unsupported("misfold has no op ", callee) : failure;
}

NodeId CallBuilder::Append(Node node) {
  nodes_ += 1 + std::ssize(node.shape.parts);
  return graph_.Append(std::move(node));
}

NodeId CallBuilder::AddConstant(Tensor value) {
  return Append(ConstantNode(ops_, std::move(value)));
}

NodeId CallBuilder::PartOf(NodeId node, int part) {
  return part < 0 ? node
                  : Append({.op = ops_.Find("get-tuple-element"),
                            .shape = graph_[node].shape.parts[part],
                            .operands = {node},
                            .attributes = {{part}}});
}

std::optional<Tensor> CallBuilder::ValueOfConstants(NodeId id) {
  // Copying the graph is about as dear as making this share of it.
  nodes_ += graph_.size() / 16;
  Graph part = graph_;
  part.root = id;
  RemoveDeadNodes(part, /*drop_parameters=*/true);
  if (!Parameters(part).empty()) return std::nullopt;
  const absl::StatusOr<Tensors> values = Evaluate(part, {});
  return values.ok() ? std::optional((*values)[0]) : std::nullopt;
}

absl::Status CallBuilder::CountPlaces(int64_t count) {
  places_ += count;
  MISFOLD_LIMIT(places_ <= kMostPlaces,
                "the writes to views are beyond the limit of ", kMostPlaces,
                " elements");
  return absl::OkStatus();
}

absl::Status CallBuilder::CheckSize() const {
  MISFOLD_LIMIT(nodes_ <= kMostProgramNodes,
                "the program is beyond the limit of ", kMostProgramNodes,
                " ops");
  return absl::OkStatus();
}

Graph CallBuilder::Finish(const NodeIds& outputs) && {
  SetOutputs(ops_, graph_, outputs);
  RemoveDeadNodes(graph_);
  return std::move(graph_);
}

}  // namespace misfold::aten
