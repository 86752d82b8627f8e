#include "campaign/avoidance.h"

#include <array>

#include "absl/algorithm/container.h"
#include "ir/op.h"
#include "ir/traits.h"
#include "reduce/ordinary.h"
#include "targets/options.h"

namespace misfold {
namespace {

bool IsCostly(Kind kind) { return kind == Kind::kCrash || kind == Kind::kHang; }

uint64_t OpBit(uint64_t hash) { return uint64_t{1} << (hash % 64); }

bool RunsItsPass(const Ledger::Sketch& known, const Options& options) {
  const std::vector<std::string> passes = ListedIn(options, kPassesOption);
  return passes.empty() ? ListedIn(known.options, kPassesOption).empty()
                        : absl::c_linear_search(passes, known.symptom.pass);
}

// An ordinary graph with default options could show that a defect hurts
// everyone after all, so it always runs.
bool IsAsUnusual(const Ledger::Sketch& known, const Graph& graph,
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

}  // namespace

void Avoidance::SetKnownDefects(const Ledger::Sketches& sketches) {
  if (std::exchange(sketches_, sketches) == sketches) return;
  costly_.clear();
  minor_.clear();
  for (const Ledger::Sketch& known : *sketches_) {
    const bool is_costly = IsCostly(known.symptom.kind);
    if (!is_costly && !known.hurts_few) continue;
    uint64_t ops = 0;
    for (const PatternOp& entry : known.pattern)
      ops |= OpBit(StableHash(entry.op));
    (is_costly ? costly_ : minor_).emplace_back(ops, &known);
  }
}

std::optional<uint64_t> Avoidance::RiskKey(const Defects& defects,
                                           const Graph& graph,
                                           const Options& options) {
  uint64_t present = 0;
  for (const Node& node : graph.nodes) present |= OpBit(node.op->hash);
  for (const auto& [ops, known] : defects) {
    if ((ops & ~present) != 0 || !RunsItsPass(*known, options)) continue;
    if (!IsCostly(known->symptom.kind) && !IsAsUnusual(*known, graph, options))
      continue;
    const std::optional<NodeIds> match = FindPattern(known->pattern, graph);
    if (!match) continue;
    // Without the options that it was seen to need, the pattern is mostly
    // harmless.
    uint64_t key = StableHash(known->id) +
                   (absl::c_includes(options, known->options) ? 1 : 0);
    for (NodeId id : *match) key = Mix(key, TraitMask(graph[id]));
    return key;
  }
  return std::nullopt;
}

void Avoidance::LearnFailure(const Graph& graph, const Options& options) {
  if (const std::optional<uint64_t> key = RiskKey(minor_, graph, options))
    ++risks_[*key].failures;
}

void Avoidance::Learn(const Graph& graph, const Options& options,
                      const Answer& answer) {
  if (const std::optional<uint64_t> key = RiskKey(minor_, graph, options))
    ++risks_[*key].runs;
  if (const std::optional<uint64_t> key = RiskKey(costly_, graph, options)) {
    ++risks_[*key].runs;
    risks_[*key].failures += IsCostly(answer.failure.kind) ? 1 : 0;
  }
  const bool declined = !answer.skipped.empty();
  if (!declined && declines_.empty()) return;
  for (const Node& node : graph.nodes) {
    if (node.operands.empty()) continue;
    for (uint64_t key : KernelKeys(graph, node)) {
      if (!declined && !declines_.contains(key)) continue;
      ++declines_[key].runs;
      declines_[key].failures += declined ? 1 : 0;
    }
  }
}

bool Avoidance::Avoids(const Graph& graph, const Options& options,
                       Random& random) const {
  const auto is_always_declined = [&](uint64_t key) {
    constexpr int64_t kEnoughRuns = 4;
    const auto found = declines_.find(key);
    return found != declines_.end() && found->second.runs >= kEnoughRuns &&
           found->second.failures == found->second.runs;
  };
  if (!declines_.empty() && absl::c_any_of(graph.nodes, [&](const Node& node) {
        return !node.operands.empty() &&
               absl::c_any_of(KernelKeys(graph, node), is_always_declined);
      }))
    return random.Percent(95);

  // The likelier a failure, the rarer a try: about one failure in `rarity` such
  // graphs.
  const auto is_too_risky = [&](const Defects& defects, int rarity) {
    const std::optional<uint64_t> key = RiskKey(defects, graph, options);
    const auto risk = key ? risks_.find(*key) : risks_.end();
    return risk != risks_.end() && risk->second.failures > 0 &&
           random.Below(rarity * risk->second.failures) >= risk->second.runs;
  };
  return is_too_risky(costly_, 200) || is_too_risky(minor_, 30);
}

}  // namespace misfold
