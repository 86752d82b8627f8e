#include "reduce/naming.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "dialects/list.h"
#include "ir/edit.h"
#include "ir/op.h"
#include "ops/bodies.h"

namespace misfold {
namespace {

using Names = absl::flat_hash_set<std::string>;

std::string StemOf(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  if (node.op->role == Role::kParameter) {
    constexpr absl::string_view kLetters = "xwuvijklmn";
    return std::string(kLetters.substr(
        std::min<size_t>(node.attribute(0), kLetters.size() - 1), 1));
  }
  if (id == graph.root) return "y";
  if (node.op->role == Role::kTupleElement) return "part";
  if (node.op->role != Role::kConstant)
    return absl::AsciiStrToLower(
        absl::StrReplaceAll(node.op->name, {{"-", "_"},
                                            {"com.microsoft.", ""},
                                            {"tosa.", ""},
                                            {"tfl.", ""},
                                            {"aten.", ""}}));
  const double value =
      node.literal.size() == 1 ? node.literal[0].number(node.shape.type) : -1;
  if (value == 0) return "zero";
  return value == 1 ? "one" : "c";
}

void NameTheRest(Graph& graph, Names taken) {
  absl::flat_hash_map<std::string, int> last_suffix;
  for (NodeId id = 0; id < graph.size(); ++id) {
    std::string& name = graph[id].name;
    if (name.empty()) {
      const std::string stem = StemOf(graph, id);
      for (name = stem; !taken.insert(name).second;)
        name = absl::StrCat(stem, ++last_suffix[stem] + 1);
    }
    for (Body& body : graph[id].bodies) {
      Graph named = *body;
      NameNodes(named);
      if (OperationCount(named) == 1 && !IsControlFlow(graph[id]))
        named.name =
            absl::StrReplaceAll(named[named.root].op->name, {{"-", "_"}});
      body = std::make_shared<const Graph>(std::move(named));
    }
  }
}

}  // namespace

void NameNodes(Graph& graph) {
  ForgetNames(graph);
  NameTheRest(graph, {});
}

void NameNodesBesideInputs(Graph& graph) {
  const NodeIds inputs = Parameters(graph);
  Names taken;
  for (NodeId id : inputs) taken.insert(graph[id].name);
  if (taken.contains("") || taken.size() < inputs.size() ||
      DialectOf(graph).output_title == nullptr)
    return NameNodes(graph);
  for (Node& node : graph.nodes) {
    if (node.op->role != Role::kParameter) node.name.clear();
  }
  NameTheRest(graph, std::move(taken));
}

void NameNodesAfter(const Graph& original, Graph& rewritten) {
  ForgetNames(rewritten);
  Names taken;
  absl::flat_hash_map<uint64_t, std::string> unused;
  const std::vector<uint64_t> known = NodeFingerprints(original);
  for (NodeId id = 0; id < original.size(); ++id) {
    taken.insert(original[id].name);
    if (id != original.root) unused[known[id]] = original[id].name;
  }
  const std::vector<uint64_t> fingerprints = NodeFingerprints(rewritten);
  for (NodeId id = 0; id < rewritten.size(); ++id) {
    if (auto entry = unused.extract(fingerprints[id]))
      rewritten[id].name = entry.mapped();
  }
  // A stored model finds its inputs by name, also one that lost its default.
  const NodeIds inputs = Parameters(original);
  for (Node& node : rewritten.nodes) {
    if (node.op->role == Role::kParameter &&
        node.attribute(0) < std::ssize(inputs))
      node.name = original[inputs[node.attribute(0)]].name;
  }
  if (rewritten[rewritten.root].name.empty() &&
      original[original.root].op->role != Role::kParameter)
    rewritten[rewritten.root].name = original[original.root].name;
  NameTheRest(rewritten, std::move(taken));
}

}  // namespace misfold
