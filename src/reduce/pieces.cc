#include "reduce/pieces.h"

#include "absl/container/flat_hash_set.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "reduce/cut.h"

namespace misfold {
namespace {

constexpr int64_t kLargestPieceTensor = 1600;
constexpr int kMostPieceNodes = 48;
constexpr size_t kMostPieces = 500;

bool IsSmall(const Graph& graph) {
  return graph.size() <= kMostPieceNodes &&
         absl::c_all_of(graph.nodes, [](const Node& node) {
           const bool is_tuple_parameter =
               node.op->role == Role::kParameter && node.shape.is_tuple();
           return !is_tuple_parameter &&
                  node.shape.element_count() <= kLargestPieceTensor &&
                  absl::c_all_of(node.bodies, [](const Body& body) {
                    return body->result_shape().element_count() <= 4 &&
                           body->size() <= kMostPieceNodes;
                  });
         });
}

void ShrinkAxes(Graph& graph) {
  const AxisLinks links(graph);
  for (int group : links.Groups()) {
    for (const int64_t largest : {3, 4, 8, 16}) {
      Graph shrunk = graph;
      if (!ResizeAxes(shrunk, links, group,
                      [&](int64_t size) { return std::min(size, largest); }))
        continue;
      graph = std::move(shrunk);
      break;
    }
  }
}

void AddPieces(Graph graph, absl::flat_hash_set<const Graph*>& seen,
               std::vector<Graph>& pieces) {
  constexpr size_t kRun = 3;
  SortCanonically(graph);
  const Cutter cutter(graph);
  const absl::Span<const NodeId> operations = cutter.operations();
  for (size_t start = 0;
       start < operations.size() && pieces.size() < kMostPieces; ++start) {
    for (const Body& body : graph[operations[start]].bodies) {
      if (OperationCount(*body) > 1 && seen.insert(body.get()).second)
        AddPieces(*body, seen, pieces);
    }
    std::optional<Graph> piece = cutter.Keep(operations.subspan(start, kRun));
    if (!piece) continue;
    ShrinkAxes(*piece);
    if (IsSmall(*piece)) pieces.push_back(*std::move(piece));
  }
}

}  // namespace

std::vector<Graph> SmallPieces(const Graph& graph) {
  std::vector<Graph> pieces;
  absl::flat_hash_set<const Graph*> seen;
  if (IsSmall(graph)) {
    pieces.push_back(graph);
  } else {
    AddPieces(graph, seen, pieces);
  }
  for (Graph& piece : pieces) ForgetNames(piece);
  return pieces;
}

}  // namespace misfold
