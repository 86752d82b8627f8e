#include "search/throttle.h"

#include <array>

#include "absl/algorithm/container.h"
#include "explain/ordinary.h"
#include "ir/op.h"
#include "ir/traits.h"
#include "targets/options.h"

namespace misfold {
namespace {

using Waste = Throttle::Waste;

struct Rule {
  // Of the graphs with one key, about one in this many is to run and be wasted.
  int64_t rarity;
  // The rule applies after this many were.
  int64_t evidence;
};
// By Waste.
constexpr std::array<Rule, 4> kRules = {{{20, 4}, {200, 1}, {80, 2}, {30, 1}}};

// From this cost of a graph that is sent alone, repeats are worth avoiding.
constexpr int kCostlyAlone = 16;

bool IsCostly(Kind kind) { return kind == Kind::kCrash || kind == Kind::kHang; }

uint64_t OpBit(uint64_t hash) { return uint64_t{1} << (hash % 64); }

bool RunsItsPass(const DefectIndex::Signature& known, const Options& options) {
  const std::vector<std::string> passes = ListedIn(options, kPassesOption);
  return passes.empty() ? ListedIn(known.options, kPassesOption).empty()
                        : absl::c_linear_search(passes, known.symptom.pass);
}

// An ordinary graph with default options could show that a defect hurts
// everyone after all, so it always runs.
bool IsAsUnusual(const DefectIndex::Signature& known, const Graph& graph,
                 const Options& options) {
  return known.options.empty()
             ? HasEmptyArray(graph)
             : absl::c_all_of(known.options, [&](const auto& needed) {
                 const auto set = options.find(needed.first);
                 return set != options.end() &&
                        (needed.first == kPassesOption || *set == needed);
               });
}

// Kernels are missing for a type, or for attributes at some rank.
std::array<uint64_t, 2> KernelKeys(const Graph& graph, const Node& node) {
  const Shape& operand = graph[node.operands.back()].shape;
  const DType first = graph[node.operands[0]].shape.type;
  return {Mix(node.op->hash, Only(first) << 16 | Only(operand.type)),
          Mix(node.op->hash + node.shape.rank(), ~TraitMask(node))};
}

bool MayShow(Waste waste, const DefectIndex::Signature& known,
             const Graph& graph, const Options& options) {
  return waste == Waste::kRepeat ||
         (RunsItsPass(known, options) &&
          (waste == Waste::kCrash || IsAsUnusual(known, graph, options)));
}

// Tells apart the kinds of attribute of the matched ops, and for kRepeat their
// types and constant operands too.
uint64_t KeyOfMatch(Waste waste, const DefectIndex::Signature& known,
                    const Graph& graph, const Options& options,
                    const NodeIds& match) {
  // Without the options that it was seen to need, a pattern is mostly harmless.
  uint64_t key = waste == Waste::kRepeat
                     ? 0
                     : StableHash(known.id) +
                           (absl::c_includes(options, known.options) ? 1 : 0);
  for (NodeId id : match) {
    const Node& node = graph[id];
    key = Mix(key + node.op->hash, TraitMask(node));
    // A partitioner treats all of those alike.
    if (waste != Waste::kRepeat || graph.devices > 1) continue;
    key = Mix(key, Only(node.shape.type));
    for (NodeId operand : node.operands) {
      const Node& from = graph[operand];
      key = Mix(key + (from.op->role == Role::kConstant ? 1 : 0),
                Only(from.shape.type));
    }
  }
  return key;
}

}  // namespace

void Throttle::SetKnownDefects(const DefectIndex::Signatures& signatures) {
  if (std::exchange(signatures_, signatures) == signatures) return;
  watched_.clear();
  for (const DefectIndex::Signature& known : *signatures_) {
    uint64_t ops = 0;
    for (const PatternOp& entry : known.pattern)
      ops |= OpBit(StableHash(entry.op));
    if (IsCostly(known.symptom.kind)) {
      watched_.push_back({Waste::kCrash, ops, &known});
    } else if (known.hurts_few) {
      watched_.push_back({Waste::kMinorDefect, ops, &known});
    }
    if (costs_.alone >= kCostlyAlone)
      watched_.push_back({Waste::kRepeat, ops, &known});
  }
}

Throttle::Risks Throttle::RisksOf(const Graph& graph,
                                  const Options& options) const {
  Risks risks;
  risks.reserve(2 * graph.nodes.size());
  uint64_t present = 0;
  for (const Node& node : graph.nodes) {
    present |= OpBit(node.op->hash);
    if (node.operands.empty()) continue;
    for (uint64_t key : KernelKeys(graph, node))
      risks.push_back({Waste::kSkip, key});
  }
  std::array<bool, kRules.size()> is_settled = {};
  for (const auto& [waste, ops, known] : watched_) {
    if ((ops & ~present) != 0 || is_settled[static_cast<int>(waste)] ||
        !MayShow(waste, *known, graph, options))
      continue;
    const std::optional<NodeIds> match = FindPattern(known->pattern, graph);
    if (!match) continue;
    const Risk risk = {waste,
                       KeyOfMatch(waste, *known, graph, options, *match)};
    if (!absl::c_linear_search(risks, risk)) risks.push_back(risk);
    // A coarse key would be blamed for the failures of all other patterns.
    is_settled[static_cast<int>(waste)] = waste != Waste::kRepeat;
  }
  return risks;
}

bool Throttle::HoldsBack(const Risks& risks, bool is_near_miss,
                         Random& random) const {
  bool has_tried_skip = false;
  return absl::c_any_of(risks, [&](const Risk& risk) {
    if (is_near_miss && risk.waste != Waste::kRepeat) return false;
    const auto found = records_.find(risk.key);
    const Rule& rule = kRules[static_cast<int>(risk.waste)];
    if (found == records_.end() || found->second.wasted < rule.evidence)
      return false;
    const auto [runs, wasted] = found->second;
    // One graph that was not skipped clears an op, and one op has several keys.
    if (risk.waste == Waste::kSkip &&
        (wasted < runs || std::exchange(has_tried_skip, true)))
      return false;
    // A repeat that costs several times more is as many times rarer.
    const int64_t times = risk.waste == Waste::kRepeat
                              ? std::max<int64_t>(costs_.alone / rule.rarity, 1)
                              : 1;
    return random.Below(times * rule.rarity * wasted) >= runs;
  });
}

void Throttle::Learn(const Risks& risks, const Answer& answer,
                     bool has_failed) {
  const std::array<bool, kRules.size()> was_wasted = {
      !answer.skipped.empty(), IsCostly(answer.failure.kind), has_failed,
      has_failed};
  for (const auto& [waste, key] : risks) {
    const bool is_wasted = was_wasted[static_cast<int>(waste)];
    // Most kinds of node are never in a skipped graph, and need no record.
    if (waste == Waste::kSkip && !is_wasted && !records_.contains(key))
      continue;
    Record& record = records_[key];
    ++record.runs;
    record.wasted += is_wasted ? 1 : 0;
  }
}

}  // namespace misfold
