#include "campaign/repeats.h"

#include "absl/algorithm/container.h"
#include "ir/op.h"
#include "ir/traits.h"

namespace misfold {
namespace {

constexpr int kLargeBatch = 1024;
constexpr int64_t kFewFailures = 2;
// Of the graphs with one key, about one in this many is to run and fail.
constexpr int64_t kRarityOfRepeats = 80;

uint64_t BitOfOp(uint64_t hash) { return uint64_t{1} << (hash % 64); }

}  // namespace

Repeats::Repeats(int batch_size) : is_on_(batch_size >= kLargeBatch) {}

void Repeats::SetKnownDefects(const Ledger::Sketches& sketches) {
  if (!is_on_) return;
  patterns_.clear();
  for (const Ledger::Sketch& known : *sketches) {
    std::pair<uint64_t, Pattern> entry = {0, known.pattern};
    for (const PatternOp& op : known.pattern)
      entry.first |= BitOfOp(StableHash(op.op));
    if (!absl::c_linear_search(patterns_, entry))
      patterns_.push_back(std::move(entry));
  }
}

std::vector<uint64_t> Repeats::KeysOf(const Graph& graph) const {
  uint64_t present = 0;
  for (const Node& node : graph.nodes) present |= BitOfOp(node.op->hash);
  std::vector<uint64_t> keys;
  for (const auto& [ops, pattern] : patterns_) {
    if ((ops & ~present) != 0) continue;
    const std::optional<NodeIds> match = FindPattern(pattern, graph);
    if (!match) continue;
    uint64_t key = 0;
    for (NodeId id : *match) {
      const Node& node = graph[id];
      key =
          Mix(Mix(key + node.op->hash, TraitMask(node)), Only(node.shape.type));
      for (NodeId operand : node.operands) {
        const Node& from = graph[operand];
        key = Mix(key + (from.op->role == Role::kConstant ? 1 : 0),
                  Only(from.shape.type));
      }
    }
    if (!absl::c_linear_search(keys, key)) keys.push_back(key);
  }
  return keys;
}

void Repeats::Learn(const Graph& graph, bool has_failed) {
  for (uint64_t key : KeysOf(graph)) {
    ++records_[key].runs;
    records_[key].failures += has_failed ? 1 : 0;
  }
}

bool Repeats::Avoids(const Graph& graph, Random& random) const {
  return absl::c_any_of(KeysOf(graph), [&](uint64_t key) {
    const auto found = records_.find(key);
    return found != records_.end() && found->second.failures >= kFewFailures &&
           random.Below(kRarityOfRepeats * found->second.failures) >=
               found->second.runs;
  });
}

}  // namespace misfold
