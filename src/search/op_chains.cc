#include "search/op_chains.h"

#include "absl/strings/str_cat.h"
#include "ir/traits.h"

namespace misfold {
namespace {

// The ops, their kinds of attribute, and which operands are constants or are
// used twice.
uint64_t KindOfChain(const Graph& graph) {
  absl::InlinedVector<int, 32> users(graph.size());
  uint64_t kind = 0;
  for (NodeId id = 0; id < graph.size(); ++id) {
    if (!IsOperation(graph, id)) continue;
    kind = Mix(kind + graph[id].op->hash, TraitMask(graph[id]));
    for (NodeId operand : graph[id].operands)
      kind = kind * 3 + (users[operand]++ > 0                        ? 2
                         : ConstantBehind(graph, operand) != nullptr ? 1
                                                                     : 0);
  }
  return kind;
}

}  // namespace

int64_t OpChains::Round::Next(int64_t count) {
  constexpr int64_t kPrimeStride = 1'000'003;
  return position = (position + kPrimeStride) % count;
}

OpChains::OpChains(Generator& generator, Random& random)
    : generator_(generator),
      pairs_{random.Below(1 << 30)},
      triples_{random.Below(1 << 30)},
      tried_(generator.dialect().ops().ops().size() *
             generator.dialect().ops().ops().size()) {
  for (const Op* op : generator.ops()) {
    if (op->weight >= 10 && op->unary == nullptr && op->binary == nullptr &&
        (op->lower == nullptr || !op->dialect.empty()))
      structural_.push_back(op);
  }
}

std::optional<Graph> OpChains::Next(Random& random) {
  const bool is_triple = !structural_.empty() && random.Percent(50);
  const std::vector<const Op*>& ops =
      is_triple ? structural_ : generator_.ops();
  const int64_t count = std::ssize(ops);
  int64_t number = is_triple ? triples_.Next(count * count * count)
                             : pairs_.Next(count * count);
  absl::InlinedVector<const Op*, 3> chain(is_triple ? 3 : 2);
  for (const Op*& op : chain)
    op = ops[std::exchange(number, number / count) % count];

  constexpr int kAttempts = 3;
  constexpr size_t kMostKinds = 1 << 18;
  if (kinds_.size() >= kMostKinds) kinds_.clear();
  std::optional<Graph> graph;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (std::optional<Graph> made = generator_.GenerateChain(chain, random))
      graph = std::move(made);
    if (graph && kinds_.insert(KindOfChain(*graph)).second) break;
  }
  return graph;
}

size_t OpChains::PairIndex(const Op* producer, const Op* consumer) const {
  const absl::Span<const Op> all = generator_.dialect().ops().ops();
  return (producer - all.data()) * all.size() + (consumer - all.data());
}

void OpChains::Record(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    for (NodeId id : node.operands) {
      const Node& producer = graph[id].op->role == Role::kTupleElement
                                 ? graph[graph[id].operands[0]]
                                 : graph[id];
      tried_[PairIndex(producer.op, node.op)] = true;
    }
  }
}

std::set<std::string> OpChains::UntriedPairs() const {
  std::set<std::string> pairs;
  for (const Op* producer : generator_.ops()) {
    for (const Op* consumer : generator_.ops()) {
      if (!tried_[PairIndex(producer, consumer)])
        pairs.insert(absl::StrCat(producer->name, " -> ", consumer->name));
    }
  }
  return pairs;
}

}  // namespace misfold
