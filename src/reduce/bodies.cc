// Moves for the bodies of loops, branches and calls.

#include "ops/bodies.h"

#include "ir/edit.h"
#include "ir/resize.h"
#include "reduce/moves.h"

namespace misfold {
namespace {

using BodyEdit = absl::FunctionRef<bool(Graph&)>;

bool EditEachBody(Node& node, BodyEdit edit) {
  for (Body& body : node.bodies) {
    Graph edited = *body;
    if (!edit(edited)) return false;
    RemoveDeadNodes(edited);
    body = std::make_shared<const Graph>(std::move(edited));
  }
  return true;
}

// Renumbers the elements that are taken of a tuple that loses one. False if
// that one is still used.
bool SkipElement(Graph& graph, NodeId tuple, int64_t index) {
  for (Node& node : graph.nodes) {
    if (node.op->role != Role::kTupleElement || node.operands[0] != tuple)
      continue;
    if (node.attribute(0) == index) return false;
    if (node.attribute(0) > index) --node.attributes[0][0];
  }
  return true;
}

// For a loop whose one operand is a tuple: its state.
bool DropPartOfState(Graph& graph, NodeId id, int64_t index) {
  const auto erase = [&](Node& tuple) {
    tuple.operands.erase(tuple.operands.begin() + index);
  };
  const Shape state = graph[id].shape;
  const auto in_body = [&](Graph& body) {
    const bool gives_state = body.result_shape() == state;
    if (gives_state && body[body.root].op->role != Role::kTuple) return false;
    if (gives_state) erase(body[body.root]);
    RemoveDeadNodes(body);
    return SkipElement(body, Parameters(body)[0], index);
  };
  if (!EditEachBody(graph[id], in_body) || !SkipElement(graph, id, index))
    return false;
  erase(graph[graph[id].operands[0]]);
  return Mend(graph);
}

// For a node whose last operands are its bodies' last parameters.
bool DropUnusedOperand(Graph& graph, NodeId id, int64_t from_end) {
  const auto in_body = [&](Graph& body) {
    const NodeIds parameters = Parameters(body);
    if (from_end > std::ssize(parameters) ||
        LiveNodes(body)[parameters.end()[-from_end]])
      return false;
    for (int64_t k = 1; k < from_end; ++k)
      --body[parameters.end()[-k]].attributes[0][0];
    Node& unused = body[parameters.end()[-from_end]];
    unused.op = unused.op->table->Find("constant");
    return true;
  };
  if (!EditEachBody(graph[id], in_body)) return false;
  graph[id].operands.erase(graph[id].operands.end() - from_end);
  return Mend(graph);
}

// For an element of what a branch or a call gives.
bool KeepOneResult(Graph& graph, NodeId element) {
  const int64_t index = graph[element].attribute(0);
  Node single = graph[graph[element].operands[0]];
  const bool has_it = EditEachBody(single, [&](Graph& body) {
    if (body[body.root].op->role != Role::kTuple) return false;
    body.root = body[body.root].operands[index];
    return true;
  });
  if (!has_it) return false;
  graph[element] = std::move(single);
  RemoveDeadNodes(graph);
  return Mend(graph);
}

bool PassLess(const Graph& graph, NodeId id, Offer offer) {
  const Node& node = graph[id];
  const auto attempt = [&](auto edit, int64_t number) {
    return OfferEdited(graph, offer,
                       [&](Graph& edited) { return edit(edited, id, number); });
  };
  const bool has_state = node.operands.size() == 1 &&
                         graph[node.operands[0]].op->role == Role::kTuple &&
                         graph[node.operands[0]].shape == node.shape;
  for (int64_t k = 0; has_state && k < std::ssize(node.shape.parts); ++k) {
    if (attempt(DropPartOfState, k)) return true;
  }
  for (int64_t k = 1; k <= std::ssize(node.operands); ++k) {
    if (attempt(DropUnusedOperand, k)) return true;
  }
  return false;
}

}  // namespace

bool KeepOnlyABody(const Graph& graph, Offer offer) {
  for (const Node& node : graph.nodes) {
    for (const Body& body : node.bodies) {
      if (IsControlFlow(node) && offer(OpenedBody(*body, graph))) return true;
    }
  }
  return false;
}

bool ShrinkBodies(const Graph& graph, Offer offer) {
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op->role == Role::kTupleElement &&
        IsControlFlow(graph[node.operands[0]]) &&
        OfferEdited(graph, offer,
                    [&](Graph& edited) { return KeepOneResult(edited, id); }))
      return true;
    if (!IsControlFlow(node)) continue;
    if (PassLess(graph, id, offer)) return true;
    for (size_t b = 0; b < node.bodies.size(); ++b) {
      const Graph opened = OpenedBody(*node.bodies[b], graph);
      const auto offer_body = [&](Graph smaller) {
        return OfferEdited(graph, offer, [&](Graph& edited) {
          Body& body = edited[id].bodies[b];
          body = ClosedBody(std::move(smaller), *body);
          return Mend(edited);
        });
      };
      for (Move move :
           {InlineBodies, BypassNodes, ShrinkBodies, NeutralizeFields,
            ShrinkAttributes, UsePlainerOps, ShrinkConstants}) {
        if (move(opened, offer_body)) return true;
      }
    }
  }
  return false;
}

}  // namespace misfold
