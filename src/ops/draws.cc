#include "ops/draws.h"

#include <cmath>
#include <numbers>

#include "ir/builder.h"
#include "ops/kit/schema.h"
#include "support/random.h"

namespace misfold {
namespace {

// The node on parameters, in core ops.
absl::StatusOr<Graph> NodeInCoreOps(const Graph& graph, Node node) {
  const OpTable& ops = *node.op->table;
  Builder builder(ops);
  for (NodeId& operand : node.operands)
    operand = builder.Parameter(graph[operand].shape);
  const NodeId root = builder.Add(std::move(node));
  MISFOLD_ASSIGN_OR_RETURN(const Graph alone, std::move(builder).Finish(root));
  return LowerToCoreOps(ops, alone);
}

bool IsPlainProduct(const Graph& core) {
  return core[core.root].op->name == "multiply" &&
         absl::c_all_of(core.nodes, [&](const Node& node) {
           return &node == &core[core.root] || node.op->name == "reshape" ||
                  node.op->role == Role::kParameter ||
                  node.op->role == Role::kBroadcast;
         });
}

}  // namespace

bool IsDraw(const Node& node) {
  return node.op->schema != nullptr && FieldNamed(*node.op, kDrawField) >= 0;
}

Tensor DrawnValues(const Shape& shape, Distribution distribution,
                   int64_t number) {
  Random random(Mix(number, shape.element_count()));
  // Few enough digits that no type rounds one up to 1.
  const auto uniform = [&] {
    return std::ldexp(static_cast<double>(random.Below(256)), -8);
  };
  Tensor values = Tensor::ForNumbers(shape);
  for (int64_t i = 0; i < values.size(); ++i) {
    double x = uniform();
    if (distribution == Distribution::kNormal)
      x = std::sqrt(-2 * std::log(1 - x)) *
          std::cos(2 * std::numbers::pi * uniform());
    values.Set(i, Element::Of(shape.type, x));
  }
  return values;
}

bool DependsOnDraws(const Graph& graph, NodeId id,
                    absl::FunctionRef<bool(NodeId)> is_random,
                    absl::FunctionRef<bool(NodeId)> is_all_zeros) {
  const Node& node = graph[id];
  if (IsDraw(node)) return true;
  if (absl::c_none_of(node.operands, is_random)) return false;
  const absl::StatusOr<Graph> core = NodeInCoreOps(graph, node);
  if (!core.ok()) return true;
  if (IsPlainProduct(*core))
    return absl::c_none_of(node.operands, [&](NodeId operand) {
      return !is_random(operand) && is_all_zeros(operand);
    });
  // Some ops read only an operand's shape.
  const std::vector<bool> is_read = LiveNodes(*core);
  const NodeIds parameters = Parameters(*core);
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (is_read[parameters[i]] && is_random(node.operands[i])) return true;
  }
  return false;
}

bool SizesDependOnDraws(const Graph& graph) {
  return graph.root + 1 < graph.size() &&
         std::any_of(graph.nodes.begin() + graph.root + 1, graph.nodes.end(),
                     IsDraw);
}

}  // namespace misfold
