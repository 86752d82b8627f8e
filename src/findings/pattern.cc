#include "findings/pattern.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "dialects/conversion_kind.h"
#include "dialects/list.h"
#include "ir/pinned_size.h"
#include "ir/resize.h"
#include "ir/traits.h"
#include "retired/ids.h"
#include "targets/options.h"

namespace misfold {
namespace {

constexpr absl::string_view kRepairTrait = "repaired by ";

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
    return absl::c_linear_search(keys, key) ||
           absl::StartsWith(key, kRepairTrait);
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

// The traits that go into the id. A case often needs some arbitrary trait just
// to get past a simpler rewrite, so only the most specific ones are used. If
// any amount is negative, only the negative ones count. If several ops merge
// into other ops, or into a malformed graph, no other trait counts either.
std::vector<std::string> TellingTraits(const Symptom& symptom,
                                       const Pattern& pattern,
                                       const PatternOp& entry) {
  const auto is_negative = [](const std::string& trait) {
    return absl::StartsWith(trait, "negative ");
  };
  const bool any_negative = absl::c_any_of(pattern, [&](const PatternOp& any) {
    return absl::c_any_of(any.traits, is_negative);
  });
  std::vector<std::string> traits = entry.traits;
  if (any_negative ||
      (pattern.size() > 1 &&
       (pattern.back().vanishes || symptom.kind == Kind::kInvalidOutput))) {
    std::erase_if(traits, std::not_fn(is_negative));
  }
  return traits;
}

// The part of the pattern that goes into the id (docs/triage.md). In ONNX's
// tools each pass is one rewrite, so there the pass and a source line identify
// an error without any op.
Pattern TellingOps(const Symptom& symptom, const Pattern& pattern) {
  if (IsToldByPass(symptom))
    return {{.op = std::string(KindName(symptom.kind))}};
  // One fusion matches several graphs, and has the same defects on all of them.
  if (const std::string repair = RepairOf(pattern); !repair.empty()) {
    // An operand that is not checked has many repairs: another shape, value,
    // source or position.
    const bool is_of_operand = absl::StrContains(repair, "operand") ||
                               absl::EndsWith(repair, "wiring");
    // A fusion that overlooks one other user mostly overlooks those of all ops.
    if (absl::EndsWith(repair, "users")) return {{.op = "users"}};
    return {{.op = repair.substr(0, repair.find(':')),
             .traits = {is_of_operand ? "operands" : repair}}};
  }
  if (!IsToldByLastOp(symptom) || pattern.empty()) return pattern;
  const Op* last = Ops().Find(pattern.back().op);
  const Dialect* dialect =
      last != nullptr ? FindDialect(last->dialect) : nullptr;
  const bool is_told_by_pass = dialect != nullptr &&
                               dialect->search.pass_names_rule &&
                               !symptom.pass.empty();
  return {{.op = is_told_by_pass ? "error" : pattern.back().op}};
}

bool IsToldByRepair(const Symptom& symptom, const Pattern& pattern) {
  return !symptom.pass.empty() && !RepairOf(pattern).empty() &&
         symptom.kind >= Kind::kInvalidOutput;
}

// The passes on loops share one analysis of the counter, and crash in it.
bool IsCrashOnLoop(const Symptom& symptom, const Pattern& pattern) {
  return symptom.kind == Kind::kCrash && pattern.size() == 1 &&
         pattern[0].op == "while";
}

std::string WithoutDigits(std::string text) {
  std::erase_if(text, absl::ascii_isdigit);
  return text;
}

// A fusion may be scheduled twice, as FusionL1 and FusionL2, with one code.
absl::string_view WithoutLevel(absl::string_view pass) {
  const size_t last = pass.find_last_not_of("0123456789");
  return last + 1 < pass.size() && last != pass.npos && pass[last] == 'L'
             ? pass.substr(0, last)
             : pass;
}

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

Pattern WithRepair(Pattern pattern, const std::string& key) {
  if (!key.empty() && !pattern.empty()) {
    pattern.back().traits.push_back(absl::StrCat(kRepairTrait, key));
    absl::c_sort(pattern.back().traits);
  }
  return pattern;
}

std::string RepairOf(const Pattern& pattern) {
  if (pattern.empty()) return "";
  for (const std::string& trait : pattern.back().traits) {
    if (absl::StartsWith(trait, kRepairTrait))
      return trait.substr(kRepairTrait.size());
  }
  return "";
}

std::optional<NodeIds> FindPattern(const Pattern& pattern, const Graph& graph) {
  NodeIds match;
  if (pattern.empty() || !PatternSearch(pattern, graph).Extend(match))
    return std::nullopt;
  return match;
}

bool IsToldByPass(const Symptom& symptom) {
  return (symptom.kind == Kind::kHang && !symptom.pass.empty()) ||
         symptom.gist == kPinnedSize;
}

bool IsToldByLastOp(const Symptom& symptom) {
  return symptom.kind == Kind::kContract || HasSourceLine(symptom.gist) ||
         NamesCrashCause(symptom.gist);
}

std::string DefectId(const Symptom& symptom, const Pattern& whole_pattern,
                     const Options& options) {
  const Pattern pattern = TellingOps(symptom, whole_pattern);
  // Sums, so that the order of operands and of outputs does not count.
  std::vector<uint64_t> hashes;
  const absl::string_view pass =
      IsCrashOnLoop(symptom, pattern) ? "" : WithoutLevel(symptom.pass);
  const bool is_of_fusion = WithoutLevel(symptom.pass) != symptom.pass ||
                            (!pass.empty() && !RepairOf(whole_pattern).empty());
  // A converter that folds constants runs the same kernel as execution does.
  const std::string stage =
      is_of_fusion || NamesCrashCause(symptom.gist) ? "" : symptom.stage;
  // One missing check gives an error, a wrong shape or a wrong value, depending
  // on the sizes.
  const Kind kind =
      IsToldByRepair(symptom, whole_pattern) ? Kind::kWrongValue : symptom.kind;
  uint64_t total =
      StableHash(absl::StrCat(KindName(kind), "\n", stage, "\n", pass, "\n",
                              WithoutDigits(symptom.gist)));
  for (const PatternOp& entry : pattern) {
    uint64_t operands = 0;
    for (int operand : entry.operands) operands += hashes[operand];
    hashes.push_back(
        Mix(StableHash(absl::StrCat(
                entry.op, "\n",
                absl::StrJoin(TellingTraits(symptom, pattern, entry), "\n"))),
            operands));
    total += hashes.back();
  }
  for (const std::string& fault : ListedIn(options, kFaultsOption))
    total += StableHash(fault);
  constexpr size_t kNamedOps = 3;
  std::vector<std::string> names;
  for (const PatternOp& entry : pattern) names.push_back(entry.op);
  absl::c_sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  names.resize(std::min(names.size(), kNamedOps));
  names.push_back(
      absl::StrCat(absl::Hex(Scramble(total) & 0xffffffff, absl::kZeroPad8)));
  return ReleasedId(absl::StrJoin(names, "_"));
}

bool SameAcrossVersions(const Symptom& a, const Symptom& b) {
  return a.kind == b.kind && a.stage == b.stage && a.pass == b.pass &&
         WithoutDigits(a.gist) == WithoutDigits(b.gist);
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
