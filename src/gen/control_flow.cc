#include "gen/control_flow.h"

#include "interp/loops.h"
#include "ir/boundaries.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

// A body takes no more than its node gives it.
void MakeConstantOfParameter(Node& node, Random& random) {
  node = ConstantNode(*node.op->table, DistinctValues(node.shape, random));
}

void FillHolesAt(int depth, const Generator& generator, Graph& graph,
                 Random& random);

// Replaces the hole by a chain of ops that ends in its shape. They may use any
// array that the body was given.
void FillHole(int depth, const Generator& generator, const Graph& outer,
              Graph& body, NodeId hole, Random& random) {
  BodyCache bodies(generator.dialect().ops());
  Draft draft(bodies, random, generator.types(),
              {.opset = outer.opset, .dialect = &generator.dialect()});
  NodeIds arguments = {body[hole].operands[0]};
  for (NodeId id = 0; id < hole; ++id) {
    const Role role = body[id].op->role;
    if ((role == Role::kParameter || role == Role::kTupleElement) &&
        !body[id].shape.is_tuple() && id != arguments[0])
      arguments.push_back(id);
  }
  for (NodeId argument : arguments) {
    const NodeId parameter = draft.Parameter(body[argument].shape);
    if (parameter > 0 && draft.shape(parameter) == body[hole].shape)
      draft.Offer(parameter);
  }
  constexpr int kMostOps = 6;
  constexpr int kDeepest = 1;
  int wanted = depth > kDeepest ? 0 : random.Pick({0, 1, 1, 1, 1, 2, 2, 3});
  NodeId fitting = 0;
  NodeId last = 0;
  for (int made = 0; wanted > 0 && made < kMostOps; ++made) {
    last = generator.Extend(draft, last);
    if (last != kNoNode && draft.shape(last) == body[hole].shape) {
      fitting = last;
      --wanted;
    } else if (last == kNoNode || random.Percent(60)) {
      last = fitting;
    }
  }
  Graph chain = draft.graph();
  chain.root = fitting;
  for (NodeId id = std::ssize(arguments); id < chain.size(); ++id) {
    if (chain[id].op->role == Role::kParameter)
      MakeConstantOfParameter(chain[id], random);
  }
  RemoveDeadNodes(chain);
  FillHolesAt(depth + 1, generator, chain, random);
  body[hole].name.clear();
  Inline(body, hole, chain, arguments);
}

int NodesInBodies(const Graph& graph) {
  int count = 0;
  for (const Node& node : graph.nodes) {
    if (!IsControlFlow(node)) continue;
    for (const Body& body : node.bodies)
      count += body->size() + NodesInBodies(*body);
  }
  return count;
}

void FillHolesAt(int depth, const Generator& generator, Graph& graph,
                 Random& random) {
  for (Node& node : graph.nodes) {
    if (!IsControlFlow(node)) continue;
    for (Body& body : node.bodies) {
      if (absl::c_none_of(body->nodes, IsHole)) continue;
      Graph filled = *body;
      for (NodeId id = filled.size() - 1; id >= 0; --id) {
        if (IsHole(filled[id]))
          FillHole(depth, generator, graph, filled, id, random);
      }
      RemoveDeadNodes(filled);
      body = std::make_shared<const Graph>(std::move(filled));
    }
  }
}

}  // namespace

void FillHoles(const Generator& generator, Graph& graph, Random& random) {
  FillHolesAt(0, generator, graph, random);
}

bool MutateABody(Graph& graph, Random& random,
                 absl::FunctionRef<bool(Graph&)> mutate) {
  std::vector<Body*> bodies;
  for (Node& node : graph.nodes) {
    for (Body& body : node.bodies) {
      if (IsControlFlow(node)) bodies.push_back(&body);
    }
  }
  if (bodies.empty()) return false;
  Body& body = *random.Pick(bodies);
  Graph mutant = OpenedBody(*body, graph);
  if (!mutate(mutant)) return false;
  for (Node& node : mutant.nodes) {
    if (node.op->role != Role::kParameter || !node.name.empty()) continue;
    if (node.shape.is_tuple()) return false;
    MakeConstantOfParameter(node, random);
  }
  body = ClosedBody(std::move(mutant), *body);
  return Mend(graph);
}

bool HasModestControlFlow(const Graph& graph) {
  constexpr int kMostBodyNodes = 80;
  return NodesInBodies(graph) <= kMostBodyNodes && EndsSoon(graph);
}

}  // namespace misfold
