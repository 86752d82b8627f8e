#include "dialects/onnx/opsets.h"

#include "dialects/list.h"
#include "dialects/onnx/attributes.h"
#include "dialects/onnx/ops/schema.h"
#include "ir/verifier.h"

namespace misfold {
namespace {

// Broadcasting as in NumPy came with this one.
constexpr int kOldestWrittenOpset = 7;

int LeastOpsetOfNode(const Graph& graph, const Node& node) {
  const Schema& schema = *node.op->schema;
  int opset = schema.since;
  if (schema.least_opset != nullptr)
    opset = std::max(opset,
                     schema.least_opset(node, ShapesOfOperands(graph, node)));
  for (int f = 0; f < std::ssize(node.attributes); ++f) {
    if (schema.attributes[f].since > opset &&
        StatedValues(node, f, graph[node.operands[0]].shape.rank()))
      opset = schema.attributes[f].since;
  }
  return opset;
}

// `graph` is `model`, or a body within it. `needed` is worked out on first use.
absl::Status CheckOlderForms(const Graph& model, const Graph& graph,
                             int& needed) {
  for (const Node& node : graph.nodes) {
    for (const Body& body : node.bodies)
      MISFOLD_RETURN_IF_ERROR(CheckOlderForms(model, *body, needed));
    const Schema* schema = node.op->schema.get();
    if (schema == nullptr || schema->last_opset == nullptr) continue;
    if (needed == 0) needed = NeededOpset(model);
    if (needed > schema->last_opset(node, ShapesOfOperands(graph, node)))
      return Unsupported("misfold has no form of ", node.op->name,
                         " for opset ", needed, ", which the other nodes need");
  }
  return absl::OkStatus();
}

}  // namespace

const Op* OpInOpset(absl::string_view name, int opset) {
  const Op* op = Ops().Find(name);
  while (op != nullptr && op->schema != nullptr && opset < op->schema->since &&
         !op->schema->older.empty())
    op = Ops().Find(op->schema->older);
  return op;
}

absl::string_view NameInModel(const Op& op) {
  return op.name.substr(0, op.name.find('-'));
}

int NeededOpset(const Graph& graph) {
  int opset = std::max(graph.opset, kOldestWrittenOpset);
  for (const Node& node : graph.nodes) {
    if (node.op->schema != nullptr)
      opset = std::max(opset, LeastOpsetOfNode(graph, node));
    for (const Body& body : node.bodies)
      opset = std::max(opset, NeededOpset(*body));
  }
  return opset;
}

absl::Status CheckOneOpsetSuffices(const Graph& graph) {
  int needed = 0;
  return CheckOlderForms(graph, graph, needed);
}

}  // namespace misfold
