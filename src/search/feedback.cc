#include "search/feedback.h"

#include <bit>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/traits.h"
#include "support/random.h"

namespace misfold {
namespace {

// Hashes only the node and the kinds of its operands, so that a change further
// up does not make it look new.
uint64_t LocalHash(const Graph& graph, const Node& node) {
  uint64_t hash = node.op->hash + static_cast<int>(node.shape.type);
  for (int64_t size : node.shape.dims) hash = hash * kGoldenRatio + size;
  for (const Ints& values : node.attributes) {
    for (int64_t value : values) hash = hash * kGoldenRatio + value;
  }
  for (NodeId operand : node.operands)
    hash = hash * kGoldenRatio + graph[operand].shape.element_count();
  return hash;
}

// An op that keeps its operand's shape, and has no attribute or array to act
// with.
bool MayDoNothing(const Graph& graph, const Node& node) {
  const auto is_input_array = [&](NodeId id) {
    return ConstantBehind(graph, id) == nullptr && !graph[id].shape.is_scalar();
  };
  return node.op->dialect.empty() && !node.operands.empty() &&
         TraitMask(node) == 0 &&
         node.shape.element_count() ==
             graph[node.operands[0]].shape.element_count() &&
         absl::c_count_if(node.operands, is_input_array) < 2;
}

// The operations of `graph` that `other` lacks.
NodeIds OnlyIn(const Graph& graph, const Graph& other) {
  absl::InlinedVector<uint64_t, 16> known;
  for (NodeId id = 0; id < other.size(); ++id) {
    if (IsOperation(other, id)) known.push_back(LocalHash(other, other[id]));
  }
  NodeIds only;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (IsOperation(graph, id) &&
        !absl::c_linear_search(known, LocalHash(graph, graph[id])))
      only.push_back(id);
  }
  return only;
}

std::string OpNames(const Graph& graph, const NodeIds& nodes) {
  std::vector<absl::string_view> names;
  for (NodeId id : nodes) names.push_back(graph[id].op->name);
  return names.empty() ? "nothing" : absl::StrJoin(names, ", ");
}

// A back end wraps nearly every op in a fusion, which rewrites nothing.
std::optional<Graph> WithoutWrappers(const Graph& graph) {
  const auto is_wrapper = [](const Node& node) {
    return node.op->name == "fusion";
  };
  if (absl::c_none_of(graph.nodes, is_wrapper)) return std::nullopt;
  Graph plain = graph;
  for (NodeId id = graph.size() - 1; id >= 0; --id) {
    if (!is_wrapper(graph[id])) continue;
    Inline(plain, id, *graph[id].bodies[0], graph[id].operands);
  }
  RemoveDeadNodes(plain);
  return plain;
}

}  // namespace

std::optional<Feature> RewriteFeature(const Graph& before,
                                      const Graph& rewritten) {
  constexpr int kMostNodes = 64;
  // Mutations of a larger graph would mostly miss its rewrite.
  const bool has_fusions = DialectOf(before).search.has_fusions;
  if (OperationCount(before) > (has_fusions ? 6 : 3) ||
      rewritten.size() > kMostNodes)
    return std::nullopt;
  const std::optional<Graph> plain = WithoutWrappers(rewritten);
  const Graph& after = plain ? *plain : rewritten;
  const NodeIds gone = OnlyIn(before, after);
  if (gone.empty() || (gone.size() > 2 && !has_fusions)) return std::nullopt;
  const NodeIds came = OnlyIn(after, before);
  uint64_t came_ops = 0;
  for (NodeId id : came) came_ops |= uint64_t{1} << (after[id].op->hash % 64);
  if (gone.size() == 1)
    return Feature{before[gone[0]].op->hash,
                   Mix(before[gone[0]].op->hash, came_ops), false};

  // An op that comes back with other operands has absorbed them. A fusion
  // may have a new name.
  const Node& last = before[gone.back()];
  if (std::popcount(came_ops) != 1 ||
      (!has_fusions && after[came[0]].op != last.op))
    return std::nullopt;
  Feature feature = {.merges = true};
  for (NodeId id : gone) {
    const Node& node = before[id];
    const bool feeds_another = absl::c_any_of(gone, [&](NodeId user) {
      return absl::c_linear_search(before[user].operands, id);
    });
    // A producer that does nothing would have gone by itself.
    if ((&node != &last && !feeds_another) || MayDoNothing(before, node))
      return std::nullopt;
    feature.site = Mix(feature.site, node.op->hash);
    feature.rewrite = Mix(feature.rewrite + node.op->hash, TraitMask(node));
  }
  return feature;
}

std::string DescribeRewrite(const Graph& before, const Graph& rewritten) {
  const Graph after = WithoutWrappers(rewritten).value_or(rewritten);
  return absl::StrCat(OpNames(before, OnlyIn(before, after)), " => ",
                      OpNames(after, OnlyIn(after, before)));
}

}  // namespace misfold
