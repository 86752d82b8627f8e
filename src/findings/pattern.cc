#include "findings/pattern.h"

#include "dialects/conversion_kind.h"
#include "ir/dialect.h"
#include "ir/resize.h"
#include "ir/traits.h"

namespace misfold {
namespace {

// The operation that gives an operand, looking through a tuple's element.
NodeId Producer(const Graph& graph, NodeId operand) {
  return graph[operand].op->role == Role::kTupleElement
             ? graph[operand].operands[0]
             : operand;
}

// The operand's position is left out if the operands commute or are symmetric,
// or if the op is variadic.
std::string ConstantTrait(const Node& user, int operand, bool is_zero) {
  const bool are_alike = user.op->binary != nullptr
                             ? user.op->identity != nullptr
                             : user.op->max_operands == 2;
  const bool any_position =
      are_alike || (user.op->max_operands == kAnyNumber && operand > 0);
  return absl::StrCat(is_zero ? "zero" : "constant", " operand",
                      any_position ? "" : absl::StrCat(" ", operand));
}

std::vector<std::string> TraitKeys(const Graph& graph, NodeId id) {
  std::vector<std::string> keys;
  for (Trait& trait : TraitsOf(graph, id)) keys.push_back(std::move(trait.key));
  if (graph[id].shape.element_count() == 0 ||
      absl::c_any_of(graph[id].operands, [&](NodeId operand) {
        return graph[operand].shape.element_count() == 0;
      })) {
    keys.emplace_back("empty array");
  }
  if (const absl::string_view kind = ConversionKind(graph, id); !kind.empty())
    keys.emplace_back(kind);
  for (const Circumstance* circumstance : CircumstancesOf(graph))
    keys.emplace_back(circumstance->name);
  if (graph.devices > 1) keys.emplace_back("sharded");
  return keys;
}

bool HasTraits(const Graph& graph, NodeId id,
               const std::vector<std::string>& wanted) {
  if (wanted.empty()) return true;
  std::vector<std::string> keys = TraitKeys(graph, id);
  const Node& node = graph[id];
  for (int i = 0; i < std::ssize(node.operands); ++i) {
    const Tensor* constant = ConstantBehind(graph, node.operands[i]);
    if (constant == nullptr) continue;
    keys.push_back(ConstantTrait(node, i, /*is_zero=*/false));
    if (IsAllZeros(*constant))
      keys.push_back(ConstantTrait(node, i, /*is_zero=*/true));
  }
  return absl::c_all_of(wanted, [&](const std::string& key) {
    return absl::c_linear_search(keys, key);
  });
}

class PatternSearch {
 public:
  PatternSearch(const Pattern& pattern, const Graph& graph)
      : pattern_(pattern), graph_(graph) {}

  bool Extend(NodeIds& match) {
    if (match.size() == pattern_.size()) return true;
    const PatternOp& wanted = pattern_[match.size()];
    for (NodeId id = 0; id < graph_.size(); ++id) {
      const Node& node = graph_[id];
      if (node.op->name != wanted.op || absl::c_linear_search(match, id))
        continue;
      if (--attempts_left_ < 0) return false;
      const auto feeds = [&](int entry) {
        return absl::c_any_of(node.operands, [&](NodeId operand) {
          return Producer(graph_, operand) == match[entry];
        });
      };
      if (!absl::c_all_of(wanted.operands, feeds) || !IsOperation(graph_, id) ||
          !HasTraits(graph_, id, wanted.traits))
        continue;
      match.push_back(id);
      if (Extend(match)) return true;
      match.pop_back();
    }
    return false;
  }

 private:
  const Pattern& pattern_;
  const Graph& graph_;
  // A long pattern in a large graph is not worth an exhaustive search.
  int attempts_left_ = 100'000;
};

}  // namespace

Pattern PatternOf(const Graph& graph,
                  const std::vector<NeededConstant>& constants) {
  Pattern pattern;
  std::vector<int> entry_of(graph.size(), -1);
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!IsOperation(graph, id)) continue;
    PatternOp entry = {.op = std::string(graph[id].op->name),
                       .traits = TraitKeys(graph, id)};
    for (const NeededConstant& constant : constants) {
      if (constant.user == id)
        entry.traits.push_back(
            ConstantTrait(graph[id], constant.operand, constant.must_be_zero));
    }
    absl::c_sort(entry.traits);
    entry.traits.erase(std::unique(entry.traits.begin(), entry.traits.end()),
                       entry.traits.end());
    for (NodeId operand : graph[id].operands) {
      const int producer = entry_of[Producer(graph, operand)];
      if (producer >= 0 && !absl::c_linear_search(entry.operands, producer))
        entry.operands.push_back(producer);
    }
    entry_of[id] = static_cast<int>(pattern.size());
    pattern.push_back(std::move(entry));
  }
  return pattern;
}

Pattern WithRepair(Pattern pattern, const std::optional<ChangeKey>& repair) {
  if (repair && !pattern.empty()) pattern.back().repair = repair;
  return pattern;
}

std::optional<ChangeKey> RepairOf(const Pattern& pattern) {
  return pattern.empty() ? std::nullopt : pattern.back().repair;
}

std::optional<NodeIds> FindPattern(const Pattern& pattern, const Graph& graph) {
  NodeIds match;
  if (pattern.empty() || !PatternSearch(pattern, graph).Extend(match))
    return std::nullopt;
  return match;
}

bool StripOtherTraits(const Pattern& pattern, Graph& graph) {
  const std::optional<NodeIds> match = FindPattern(pattern, graph);
  if (!match) return false;
  for (size_t i = 0; i < pattern.size(); ++i) {
    Node& node = graph[(*match)[i]];
    for (size_t f = 0; f < node.attributes.size(); ++f) {
      const Field& field = node.op->fields[f];
      // A choice picks what the op does, and has no plainer meaning.
      if (field.kind != FieldKind::kAmount && field.kind != FieldKind::kReal)
        continue;
      for (int64_t& entry : node.attributes[f]) {
        if (!absl::c_linear_search(pattern[i].traits, TraitKey(field, entry)))
          entry = NeutralEntry(field);
      }
    }
  }
  return Mend(graph);
}

}  // namespace misfold
