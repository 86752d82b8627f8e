// Moves that change which nodes a graph has.

#include "dialects/list.h"
#include "ir/builder.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/bodies.h"
#include "reduce/cut.h"
#include "reduce/moves.h"
#include "reduce/weights.h"

namespace misfold {
namespace {

bool MendLiveNodes(Graph& graph) {
  RemoveDeadNodes(graph, /*drop_parameters=*/true);
  return Mend(graph);
}

// The body becomes `op`, and constant scalars among the operands its identity.
bool UseBody(Graph& graph, NodeId id, const Op& op) {
  const Shape scalar = graph[id].bodies.back()->result_shape();
  if (!scalar.is_scalar() || !Contains(op.domain, scalar.type)) return false;
  graph[id].bodies.back() = BinaryBody(Ops(), op.name, scalar.type);
  for (NodeId operand : graph[id].operands) {
    if (graph[operand].shape == scalar)
      MakeConstant(Ops(), graph, operand,
                   Tensor::Filled(scalar, op.identity(scalar.type)));
  }
  return MendLiveNodes(graph);
}

// Keeps one array of a variadic op whose body treats its arrays separately.
bool KeepOneArray(Graph& graph, NodeId element_id) {
  const Node& element = graph[element_id];
  Node single = graph[element.operands[0]];
  const auto count = static_cast<int>(single.shape.parts.size());
  if (single.bodies.size() != 1 || count < 2 ||
      single.operands.size() % count != 0)
    return false;
  const Graph& body = *single.bodies[0];
  const NodeIds results = Outputs(body);
  const int64_t part = element.attribute(0);
  if (std::ssize(results) != count ||
      body[results[part]].op->identity == nullptr)
    return false;
  NodeIds operands;
  for (size_t i = part; i < single.operands.size(); i += count)
    operands.push_back(single.operands[i]);
  single.operands = operands;
  single.bodies = {
      BinaryBody(Ops(), body[results[part]].op->name, element.shape.type)};
  graph[element_id] = std::move(single);
  return MendLiveNodes(graph);
}

// An optimizer often needs some node before or after the one that it gets
// wrong, and any will do. `name` is the op to put in its place.
bool UsePlaceholder(const Graph& graph, NodeId id, absl::string_view name,
                    Offer offer) {
  const Node& node = graph[id];
  const Dialect& dialect = DialectOf(graph);
  const Op* placeholder = dialect.ops().Find(name);
  if (placeholder == nullptr || node.op == placeholder ||
      !dialect.Has(*node.op) || node.shape.is_tuple())
    return false;
  const auto on = [&](NodeId operand, bool is_new_input) {
    return OfferEdited(graph, offer, [&](Graph& edited) {
      if (is_new_input) {
        edited[operand].shape = node.shape;
        MakeParameter(Ops(), edited, operand);
      }
      edited[id] = {
          .op = placeholder, .shape = node.shape, .operands = {operand}};
      return MendLiveNodes(edited);
    });
  };
  return absl::c_any_of(node.operands, [&](NodeId operand) {
    return on(operand, /*is_new_input=*/false) ||
           on(operand, /*is_new_input=*/true);
  });
}

// Only for a pair of ops. In a longer chain, a reshape tends to merge with its
// neighbours, which leads to another defect.
bool UseReshape(const Graph& graph, NodeId id, Offer offer) {
  const Node& node = graph[id];
  const Dialect& dialect = DialectOf(graph);
  const Op* reshape = dialect.ops().Find(dialect.search.reshape);
  if (reshape == nullptr || node.op == reshape || !IsOperation(graph, id) ||
      node.operands.size() != 1 || node.shape.is_tuple() ||
      OperationCount(graph) != 2)
    return false;
  return OfferEdited(graph, offer, [&](Graph& edited) {
    Node& replaced = edited[id];
    replaced = {.op = reshape, .shape = node.shape, .operands = node.operands};
    replaced.attributes = DefaultAttributes(*reshape);
    if (!reshape->declares_dims) replaced.attributes[0] = node.shape.dims;
    return MendLiveNodes(edited);
  });
}

// Replaces the op of one node, and then that of all nodes of its kind, since a
// rewrite may merge only equal ops.
bool ReplaceOp(const Graph& graph, NodeId id, const Op& op, Offer offer) {
  const auto replace = [&](Node& node) {
    node.op = &op;
    node.attributes.resize(op.fields.size());
  };
  const auto in_one = [&](Graph& edited) {
    replace(edited[id]);
    return Mend(edited);
  };
  const auto in_all = [&](Graph& edited) {
    int count = 0;
    for (Node& node : edited.nodes) {
      if (node.op != graph[id].op) continue;
      replace(node);
      ++count;
    }
    return count > 1 && Mend(edited);
  };
  return OfferEdited(graph, offer, in_one) || OfferEdited(graph, offer, in_all);
}

}  // namespace

// Delta debugging: runs of neighbouring operations, then all but a run.
bool KeepFewerOperations(const Graph& graph, Offer offer) {
  const Cutter cutter(graph);
  const absl::Span<const NodeId> all = cutter.operations();
  const auto try_cut = [&](std::optional<Graph> cut) {
    return cut && offer(*std::move(cut));
  };
  for (size_t length = (all.size() + 1) / 2; all.size() > 1;
       length = (length + 1) / 2) {
    // Runs overlap, so that two neighbours are always together in one.
    for (size_t start = 0; start < all.size();
         start += std::max<size_t>(length / 2, 1)) {
      if (try_cut(cutter.Keep(all.subspan(start, length)))) return true;
    }
    for (size_t start = 0; start < all.size(); start += length) {
      if (try_cut(cutter.Drop(all.subspan(start, length)))) return true;
    }
    if (length == 1) break;
  }
  return false;
}

bool DropCircumstances(const Graph& graph, Offer offer) {
  for (uint32_t bit = 1; bit <= graph.circumstances; bit <<= 1) {
    if ((graph.circumstances & bit) != 0 &&
        OfferEdited(graph, offer, [&](Graph& edited) {
          edited.circumstances &= ~bit;
          return true;
        }))
      return true;
  }
  return false;
}

bool KeepFewerOutputs(const Graph& graph, Offer offer) {
  const NodeIds outputs = Outputs(graph);
  const auto keep = [&](const NodeIds& kept) {
    return OfferEdited(graph, offer, [&](Graph& edited) {
      SetOutputs(Ops(), edited, kept);
      return true;
    });
  };
  for (NodeId id = 0; id < graph.root; ++id) {
    if (!graph[id].operands.empty() && keep({id})) return true;
  }
  for (size_t i = 0; outputs.size() > 2 && i < outputs.size(); ++i) {
    NodeIds others = outputs;
    others.erase(others.begin() + i);
    if (keep(others)) return true;
  }
  return false;
}

bool InlineBodies(const Graph& graph, Offer offer) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    for (size_t b = 0; b < node.bodies.size(); ++b) {
      // The last operands, as in a call or a loop; or one, as in a branch.
      const size_t count =
          std::min(Parameters(*node.bodies[b]).size(), node.operands.size());
      for (const NodeIds& arguments :
           {NodeIds(node.operands.end() - count, node.operands.end()),
            b + 1 < node.operands.size() ? NodeIds{node.operands[b + 1]}
                                         : NodeIds{}}) {
        if (OfferEdited(graph, offer, [&](Graph& edited) {
              return Inline(edited, id, *node.bodies[b], arguments);
            }))
          return true;
      }
    }
  }
  if (!DialectOf(graph).has_core_ops || HasOnlyCoreOps(graph)) return false;
  absl::StatusOr<Graph> lowered = LowerToCoreOps(Ops(), graph);
  return lowered.ok() && offer(*std::move(lowered));
}

bool BypassNodes(const Graph& graph, Offer offer) {
  const std::vector<uint64_t> fingerprints = NodeFingerprints(graph);
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    const Node& node = graph[id];
    NodeIds substitutes = node.operands;
    substitutes.push_back(static_cast<NodeId>(
        absl::c_find(fingerprints, fingerprints[id]) - fingerprints.begin()));
    if (node.op->role == Role::kTupleElement) {
      const Node& tuple = graph[node.operands[0]];
      if (tuple.op->role == Role::kTuple)
        substitutes.push_back(tuple.operands[node.attribute(0)]);
      if (OfferEdited(graph, offer,
                      [&](Graph& edited) { return KeepOneArray(edited, id); }))
        return true;
    }
    for (NodeId substitute : substitutes) {
      const auto bypass = [&](Graph& edited) {
        ReplaceUses(edited, id, substitute);
        return MendLiveNodes(edited);
      };
      if (substitute != id && OfferEdited(graph, offer, bypass)) return true;
    }
    for (size_t i = 0; std::ssize(node.operands) > node.op->min_operands &&
                       i < node.operands.size();
         ++i) {
      const auto drop_operand = [&](Graph& edited) {
        edited[id].operands.erase(edited[id].operands.begin() + i);
        return MendLiveNodes(edited);
      };
      if (OfferEdited(graph, offer, drop_operand)) return true;
    }
  }
  return false;
}

bool ReplaceByLeaves(const Graph& graph, Offer offer) {
  const Cutter cutter(graph);
  for (NodeId id = graph.root - 1; id >= 0; --id) {
    const Tensor value = cutter.ValueOf(id);
    if (!value.has_value() || value.shape().is_tuple()) continue;
    // As an input, a weight could no longer be told from misfold's own numbers.
    const Tensor input =
        graph[id].op->role == Role::kConstant && IsWeight(value)
            ? MadeUpNumbers(value.shape(), MadeUpStyle::kWhole, id)
            : value;
    for (const bool as_parameter : {true, false}) {
      const auto replace = [&](Graph& edited) {
        (as_parameter ? MakeParameter : MakeConstant)(
            Ops(), edited, id, as_parameter ? input : value);
        return true;
      };
      if (OfferEdited(graph, offer, replace)) return true;
    }
  }
  return false;
}

bool UsePlainerOps(const Graph& graph, Offer offer) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const auto as_copy = [&](Graph& edited) {
      edited[id] = {.op = IdentityOp(graph),
                    .shape = node.shape,
                    .operands = {node.operands[0]}};
      return MendLiveNodes(edited);
    };
    if (!node.operands.empty() && OfferEdited(graph, offer, as_copy))
      return true;
    for (const Op* op = node.op->table->Find(node.op->plainer); op != nullptr;
         op = op->table->Find(op->plainer)) {
      if (ReplaceOp(graph, id, *op, offer)) return true;
    }
    const SearchProfile& profile = DialectOf(graph).search;
    if (!profile.placeholder.empty() &&
        (UsePlaceholder(graph, id, profile.identity, offer) ||
         UsePlaceholder(graph, id, profile.placeholder, offer)))
      return true;
    if (UseReshape(graph, id, offer)) return true;
    for (const char* name : {"add", "maximum"}) {
      if (!node.bodies.empty() && !IsControlFlow(node) &&
          OfferEdited(graph, offer, [&](Graph& edited) {
            return UseBody(edited, id, *Ops().Find(name));
          }))
        return true;
    }
  }
  return false;
}

}  // namespace misfold
