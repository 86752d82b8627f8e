#include "search/motifs.h"

#include <map>
#include <set>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/strip.h"
#include "cases/case_file.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/resize.h"
#include "reduce/cut.h"
#include "support/random.h"

namespace misfold {
namespace {

constexpr int kMostMotifOps = 40;
constexpr int64_t kLargestMotifTensor = 1600;
constexpr size_t kMostMotifsOfModel = 400;
// For a size that a model leaves open.
constexpr int64_t kOpenSize = 2;

int64_t LargestTensor(const Graph& graph) {
  int64_t largest = 0;
  for (const Node& node : graph.nodes) {
    if (!node.shape.is_tuple())
      largest = std::max(largest, node.shape.element_count());
  }
  return largest;
}

bool TryResize(Graph& graph, absl::FunctionRef<int64_t(int64_t)> resize) {
  Graph resized = graph;
  // A size that the graph only computes stays as it is.
  if (!ResizeAll(resized, resize) ||
      ElementCount(resized) >= ElementCount(graph))
    return false;
  graph = std::move(resized);
  return true;
}

// Divides one size, and its multiples with it, so that 384 = 12 * 32 can become
// 48 = 12 * 4 and a reshape between them stays valid.
bool ShrinkOneSize(Graph& graph) {
  constexpr int64_t kSmallSize = 4;
  std::set<int64_t, std::greater<>> sizes;
  for (const Node& node : graph.nodes)
    sizes.insert(node.shape.dims.begin(), node.shape.dims.end());
  for (const int64_t old : sizes) {
    if (old <= kSmallSize) break;
    for (const int64_t small : {kSmallSize, int64_t{3}, old / 2}) {
      if (TryResize(graph, [&](int64_t size) {
            return size % old == 0 ? size / old * small : size;
          }))
        return true;
    }
  }
  return false;
}

// False if it stays too large to be evaluated quickly.
bool Shrink(Graph& graph) {
  constexpr int64_t kSmallTensor = 200;
  while (LargestTensor(graph) > kSmallTensor && ShrinkOneSize(graph)) {
  }
  return LargestTensor(graph) <= kLargestMotifTensor;
}

// The `count` operations that `root` depends on most directly.
std::vector<NodeId> ConeOf(const Graph& graph, NodeId root, size_t count) {
  std::vector<NodeId> cone;
  // Going from the latest back takes a node only after all of its users.
  std::set<NodeId, std::greater<>> waiting = {root};
  while (!waiting.empty() && cone.size() < count) {
    const NodeId id = waiting.extract(waiting.begin()).value();
    if (IsOperation(graph, id)) cone.push_back(id);
    waiting.insert(graph[id].operands.begin(), graph[id].operands.end());
  }
  absl::c_reverse(cone);
  return cone;
}

// The same for pieces with the same ops and edges, as the layers of a model
// are.
uint64_t StructureOf(const Graph& graph, absl::Span<const NodeId> cone) {
  uint64_t hash = 0;
  for (NodeId id : cone) {
    hash = Mix(hash, graph[id].op->hash + graph[id].shape.rank());
    for (NodeId operand : graph[id].operands)
      hash = Mix(hash, absl::c_find(cone, operand) - cone.begin());
  }
  return hash;
}

std::optional<Graph> PieceOf(const Cutter& cutter,
                             absl::Span<const NodeId> cone) {
  std::optional<Graph> piece = cutter.Keep(cone);
  if (!piece) return piece;
  // What else the model reads from it would keep a fusion from firing.
  piece->root = Outputs(*piece).back();
  RemoveDeadNodes(*piece, /*drop_parameters=*/true);
  return piece;
}

void AddMotifs(const Graph& model, absl::flat_hash_set<uint64_t>& seen,
               std::vector<Graph>& motifs) {
  const Cutter cutter(model);
  for (const size_t count : {kMostMotifOps, 16, 6}) {
    for (NodeId root : cutter.operations()) {
      if (motifs.size() >= kMostMotifsOfModel) return;
      const std::vector<NodeId> cone = ConeOf(model, root, count);
      if (!seen.insert(StructureOf(model, cone)).second) continue;
      std::optional<Graph> piece = PieceOf(cutter, cone);
      if (piece && Shrink(*piece)) motifs.push_back(*std::move(piece));
    }
  }
  for (const Node& node : model.nodes) {
    for (const Body& body : node.bodies) {
      if (OperationCount(*body) <= 1) continue;
      Graph inner = *body;
      inner.opset = model.opset;
      inner.dialect = model.dialect;
      AddMotifs(inner, seen, motifs);
    }
  }
}

std::map<absl::string_view, EmbeddedFile> FilesByName(MotifSet set) {
  std::map<absl::string_view, EmbeddedFile> files;
  for (const EmbeddedFile& file : EmbeddedMotifs()) {
    absl::string_view name = file.path;
    if ((set != MotifSet::kNone &&
         absl::ConsumePrefix(&name, "corpus/models/")) ||
        (set == MotifSet::kAll && absl::ConsumePrefix(&name, "corpus/rules/")))
      files.emplace(name, file);
  }
  return files;
}

absl::StatusOr<Graph> ReadBuiltIn(const Dialect& dialect,
                                  const EmbeddedFile& file) {
  const std::string name(file.path);
  MISFOLD_ASSIGN_OR_RETURN(
      Model model,
      dialect.read(
          {.path = name, .name = name, .bytes = std::string(file.text)}));
  if (model.graph) return *std::move(model.graph);
  MISFOLD_ASSIGN_OR_RETURN(
      std::vector<Node> parameters,
      GivenInputs().ParametersOf(model.inputs, {}, kOpenSize));
  return model.bind(std::move(parameters));
}

}  // namespace

std::vector<absl::StatusOr<Graph>> BuiltInMotifs(const Dialect& dialect,
                                                 MotifSet set) {
  std::vector<absl::StatusOr<Graph>> motifs;
  if (dialect.has_core_ops && &dialect != &CoreDialect()) {
    motifs = BuiltInMotifs(CoreDialect(), set);
    for (absl::StatusOr<Graph>& motif : motifs) {
      if (motif.ok()) motif->dialect = &dialect;
    }
  }
  for (const auto& [name, file] : FilesByName(set)) {
    // Dialects may share an extension, so the text decides.
    const Path path = std::string(file.path);
    if (absl::c_linear_search(dialect.extensions, Extension(path)) &&
        &DialectOfFile({.path = path, .bytes = std::string(file.text)}) ==
            &dialect)
      motifs.push_back(ReadBuiltIn(dialect, file));
  }
  return motifs;
}

std::vector<Graph> MotifsOf(const Graph& model) {
  std::vector<Graph> motifs;
  if (OperationCount(model) <= kMostMotifOps) {
    // A rule may match only the sizes that the user gave.
    if (LargestTensor(model) <= kLargestMotifTensor) return {model};
    if (Graph whole = model; Shrink(whole)) return {whole};
  }
  absl::flat_hash_set<uint64_t> seen;
  AddMotifs(model, seen, motifs);
  for (Graph& motif : motifs) ForgetNames(motif);
  return motifs;
}

std::vector<Graph> PairsOf(const Graph& graph) {
  std::vector<Graph> pairs;
  const Cutter cutter(graph);
  for (const NodeId user : cutter.operations()) {
    const NodeIds& operands = graph[user].operands;
    for (const NodeId used : std::set(operands.begin(), operands.end())) {
      if (!IsOperation(graph, used)) continue;
      if (std::optional<Graph> pair = PieceOf(cutter, {used, user}))
        pairs.push_back(*std::move(pair));
    }
  }
  return pairs;
}

absl::StatusOr<std::vector<Graph>> MotifsOfFile(const Path& path) {
  MISFOLD_ASSIGN_OR_RETURN(const CaseFile read,
                           ReadCase(path, {.open_size = kOpenSize}));
  std::vector<Graph> motifs = MotifsOf(read.graph);
  MISFOLD_REQUIRE(!motifs.empty(), path.string(),
                  ": no part of it could be made small enough");
  return motifs;
}

}  // namespace misfold
