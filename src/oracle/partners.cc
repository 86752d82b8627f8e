#include "oracle/partners.h"

#include "absl/strings/str_cat.h"
#include "ir/op.h"
#include "support/random.h"

namespace misfold {
namespace {

// The first op that depends on an input, and for which neither it nor anything
// computed from it has a partner. A fusion leaves its inner tensors without
// partners too, but its result has one again.
NodeId FirstLostNode(const Graph& graph, const Signatures& signatures,
                     const std::vector<bool>& has_partner) {
  std::vector<bool> recovers(graph.size());
  for (NodeId id = graph.root; id >= 0; --id) {
    // An integer is often a size, which agrees whatever the values are.
    if (has_partner[id] && IsFloat(graph[id].shape.type)) recovers[id] = true;
    if (!recovers[id]) continue;
    for (NodeId operand : graph[id].operands) recovers[operand] = true;
  }
  std::vector<bool> varies(graph.size());
  for (NodeId id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    varies[id] = node.op->role == Role::kParameter ||
                 absl::c_any_of(node.operands, [&](NodeId operand) {
                   return varies[operand];
                 });
    if (varies[id] && signatures[id].size > 0 && !has_partner[id] &&
        !recovers[id])
      return node.op->role == Role::kTupleElement ? node.operands[0] : id;
  }
  return kNoNode;
}

std::string NodeLabel(const Graph& graph, NodeId id) {
  const Node& node = graph[id];
  return node.name.empty() ? absl::StrCat("node ", id, " (", node.op->name, ")")
                           : absl::StrCat(node.name, " (", node.op->name, ")");
}

}  // namespace

Signature Signature::Of(const Tensor& value) {
  Signature signature = {.size = value.size()};
  double squares = 0;
  constexpr int64_t kBlock = 16;
  std::array<double, kBlock> numbers;
  for (int64_t first = 0; first < value.size(); first += kBlock) {
    const int64_t count = std::min(kBlock, value.size() - first);
    for (int64_t i = 0; i < count && !value.is_packed(); ++i)
      numbers[i] = value[first + i].number(value.type());
    if (value.is_packed()) LoadDoubles(value, first, count, numbers.data());
    uint64_t signs = Scramble(first + 1);
    for (int64_t i = 0; i < count; ++i) {
      // A mask's huge numbers would drown the rest.
      const double number = std::abs(numbers[i]) < 1e15 ? numbers[i] : 1;
      squares += number * number;
      for (double& sum : signature.sums) {
        sum += number * (static_cast<double>(signs & 1) * 2 - 1);
        signs >>= 1;
      }
    }
  }
  signature.norm = std::sqrt(squares);
  return signature;
}

double Signature::DistanceTo(const Signature& other) const {
  if (size != other.size) return HUGE_VAL;
  double squares = (norm - other.norm) * (norm - other.norm);
  for (size_t k = 0; k < sums.size(); ++k)
    squares += (sums[k] - other.sums[k]) * (sums[k] - other.sums[k]) /
               static_cast<double>(sums.size());
  return std::sqrt(squares);
}

std::string WhereGraphsPart(const Graph& original, const Signatures& expected,
                            const Signatures& noisy, const Graph& rewritten,
                            const Signatures& actual) {
  std::vector<bool> in_original(original.size());
  std::vector<bool> in_rewritten(rewritten.size());
  for (NodeId a = 0; a < original.size(); ++a) {
    if (expected[a].size == 0) continue;
    const double noise = IsFloat(original[a].shape.type)
                             ? FormatOf(original[a].shape.type).epsilon
                             : 0;
    const double bound =
        std::max(expected[a].DistanceTo(noisy[a]), noise * expected[a].norm);
    for (NodeId b = 0; b < rewritten.size(); ++b) {
      if (expected[a].DistanceTo(actual[b]) <= bound)
        in_original[a] = in_rewritten[b] = true;
    }
  }
  const NodeId before = FirstLostNode(original, expected, in_original);
  const NodeId after = FirstLostNode(rewritten, actual, in_rewritten);
  if (before == kNoNode) return "";
  return absl::StrCat(
      "the graphs differ from tensor ", NodeLabel(original, before), " on",
      after == kNoNode
          ? ""
          : "; in the rewritten graph, from " + NodeLabel(rewritten, after));
}

}  // namespace misfold
