#include "oracle/partners.h"

#include <numbers>

#include "absl/strings/str_cat.h"
#include "interp/interpreter.h"
#include "support/random.h"

namespace misfold {
namespace {

// One for each node of a graph.
using Signatures = std::vector<Signature>;

absl::StatusOr<Signatures> SignaturesOf(const Graph& graph,
                                        const Tensors& inputs,
                                        Numerics numerics) {
  Signatures signatures(graph.size());
  MISFOLD_ASSIGN_OR_RETURN(const Tensors arguments,
                           BindArguments(graph, inputs));
  for (NodeId id : Parameters(graph))
    signatures[id] = Signature::Of(arguments[graph[id].attribute(0)]);
  const auto watch = [&](NodeId id, const Tensor& value) {
    if (graph[id].op->role != Role::kConstant)
      signatures[id] = Signature::Of(value);
    return absl::OkStatus();
  };
  MISFOLD_RETURN_IF_ERROR(
      EvaluateWith(graph, inputs, {.numerics = numerics, .watch = watch})
          .status());
  return signatures;
}

// One of the two graphs, and which of its tensors have partners.
class Side {
 public:
  Side(const Graph& graph, const Graph& other)
      : graph_(graph), is_traced_(graph.size()), has_partner_(graph.size()) {
    std::vector<bool> varies(graph.size());
    for (NodeId id = 0; id < graph.size(); ++id) {
      const Node& node = graph[id];
      varies[id] = node.op->role == Role::kParameter ||
                   absl::c_any_of(node.operands, [&](NodeId operand) {
                     return varies[operand];
                   });
      // An op on constants alone has no partner once it is folded.
      const auto is_alike = [&](const Node& one) {
        return one.op == node.op && one.shape == node.shape;
      };
      is_traced_[id] = !node.operands.empty() &&
                       (varies[id] || (IsOperation(graph, id) &&
                                       absl::c_any_of(other.nodes, is_alike)));
    }
  }

  void SetPartnered(NodeId id, bool has_partner) {
    has_partner_[id] = has_partner;
  }

  // The ops without a partner whose operands all have one, and whose
  // difference reaches an output.
  std::vector<NodeId> Sources() const {
    std::vector<bool> is_reached(graph_.size());
    is_reached[graph_.root] = IsLost(graph_.root);
    std::vector<NodeId> sources;
    for (NodeId id = graph_.root; id >= 0; --id) {
      if (!is_reached[id]) continue;
      bool is_source = graph_[id].op->role != Role::kTuple;
      for (NodeId operand : graph_[id].operands) {
        if (!IsLost(operand)) continue;
        is_reached[operand] = true;
        is_source = false;
      }
      if (is_source) sources.push_back(id);
    }
    absl::c_reverse(sources);
    return sources;
  }

  // Whether something that is computed from each node has a partner again.
  std::vector<bool> Recoveries() const {
    std::vector<bool> recovers(graph_.size());
    for (NodeId id = graph_.root; id >= 0; --id) {
      // An integer is often a size, which agrees whatever the values are.
      if (has_partner_[id] && IsFloat(graph_[id].shape.type))
        recovers[id] = true;
      if (!recovers[id]) continue;
      for (NodeId operand : graph_[id].operands) recovers[operand] = true;
    }
    return recovers;
  }

 private:
  bool IsLost(NodeId id) const { return is_traced_[id] && !has_partner_[id]; }

  const Graph& graph_;
  std::vector<bool> is_traced_;
  std::vector<bool> has_partner_;
};

class Matcher {
 public:
  Matcher(const Graph& original, const Graph& rewritten, Signatures expected,
          Signatures noisy, Signatures actual)
      : original_(original),
        rewritten_(rewritten),
        expected_(std::move(expected)),
        noisy_(std::move(noisy)),
        actual_(std::move(actual)) {}

  // Both graphs ran in f64, so tensors are equal up to the first change. That
  // may be a legal one, such as a folded constant that was rounded. Then only
  // what exceeds the noise counts.
  Parting Find() const {
    const Parting exact = FindWithin(/*allows_noise=*/false);
    const Parting rough = FindWithin(/*allows_noise=*/true);
    if (rough.original == kNoNode) return exact;
    if (exact.original == kNoNode || !HasNearTwin(exact.original)) return rough;
    // A slip makes the difference jump. One that only creeps past the noise
    // began earlier.
    const bool jumps = LeastDistance(rough.original) >
                       4 * Bound(rough.original, /*allows_noise=*/true);
    const bool is_rounding =
        LeastDistance(exact.original) <= OneRounding(exact.original);
    return jumps && is_rounding ? rough : exact;
  }

 private:
  double OneRounding(NodeId id) const {
    const DType type = original_[id].shape.type;
    return IsFloat(type) ? FormatOf(type).epsilon * expected_[id].norm : 0;
  }

  double Bound(NodeId id, bool allows_noise) const {
    return allows_noise
               ? std::max(expected_[id].DistanceTo(noisy_[id]), OneRounding(id))
               : 0x1p-40 * expected_[id].norm;
  }

  bool ArePartners(NodeId a, NodeId b, bool allows_noise) const {
    return expected_[a].size > 0 && expected_[a].size == actual_[b].size &&
           expected_[a].DistanceTo(actual_[b]) <= Bound(a, allows_noise);
  }

  double LeastDistance(NodeId id) const {
    double least = HUGE_VAL;
    for (const Signature& other : actual_)
      least = std::min(least, expected_[id].DistanceTo(other));
    return least;
  }

  // An op that was fused away has none.
  bool HasNearTwin(NodeId id) const {
    return expected_[id].size > 0 &&
           LeastDistance(id) <= std::max(0.01 * expected_[id].norm,
                                         Bound(id, /*allows_noise=*/true));
  }

  bool ShareAnOperand(NodeId a, NodeId b, bool allows_noise) const {
    return absl::c_any_of(original_[a].operands, [&](NodeId x) {
      return absl::c_any_of(rewritten_[b].operands, [&](NodeId y) {
        return ArePartners(x, y, allows_noise);
      });
    });
  }

  // An op that changes next to nothing, as adding an epsilon does, finds a
  // partner in its own operand. Then `source` is only its user.
  NodeId Counterpart(NodeId source, NodeId b, bool allows_noise) const {
    if (original_[source].op == rewritten_[b].op) return source;
    for (NodeId a : original_[source].operands) {
      if (original_[a].op == rewritten_[b].op &&
          ShareAnOperand(a, b, allows_noise))
        return a;
    }
    return source;
  }

  Parting FindWithin(bool allows_noise) const {
    Side before(original_, rewritten_);
    Side after(rewritten_, original_);
    for (NodeId a = 0; a < original_.size(); ++a) {
      for (NodeId b = 0; b < rewritten_.size(); ++b) {
        if (!ArePartners(a, b, allows_noise)) continue;
        before.SetPartnered(a, true);
        after.SetPartnered(b, true);
      }
    }
    // The partner of an output must be the same output.
    const NodeIds outputs = Outputs(original_);
    const NodeIds others = Outputs(rewritten_);
    for (size_t k = 0; k < std::min(outputs.size(), others.size()); ++k) {
      if (ArePartners(outputs[k], others[k], allows_noise)) continue;
      before.SetPartnered(outputs[k], false);
      after.SetPartnered(others[k], false);
    }
    return Likeliest(before, after.Sources(), allows_noise);
  }

  // A fusion leaves its inner tensors without partners too. Those have no
  // counterpart in the other graph, or lead to a partner on some path.
  Parting Likeliest(const Side& before, const std::vector<NodeId>& others,
                    bool allows_noise) const {
    const std::vector<bool> recovers = before.Recoveries();
    Parting best;
    int best_score = -1;
    for (NodeId a : before.Sources()) {
      const auto other = absl::c_find_if(
          others, [&](NodeId b) { return ShareAnOperand(a, b, allows_noise); });
      const int score = (other != others.end() ? 2 : 0) + (recovers[a] ? 0 : 1);
      if (score <= best_score) continue;
      best_score = score;
      best = {a, others.size() == 1 ? others[0] : kNoNode};
      if (other != others.end())
        best = {Counterpart(a, *other, allows_noise), *other};
    }
    return best;
  }

  const Graph& original_;
  const Graph& rewritten_;
  const Signatures expected_;
  // Of a randomly rounded run of the original.
  const Signatures noisy_;
  const Signatures actual_;
};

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
      // A mask's huge numbers would drown the rest. What stands for them is no
      // round number, so that the mask differs from its zeros and ones.
      const double number =
          std::abs(numbers[i]) < 1e15
              ? numbers[i]
              : (numbers[i] < 0 ? -std::numbers::e : std::numbers::pi);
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

Parting FindParting(const Graph& original, const Graph& rewritten,
                    const Tensors& inputs, bool is_loss) {
  absl::StatusOr<Signatures> expected =
      SignaturesOf(original, inputs, Numerics::kDoubles);
  absl::StatusOr<Signatures> noisy =
      SignaturesOf(original, inputs, Numerics::kRandomRounding);
  absl::StatusOr<Signatures> actual = SignaturesOf(
      rewritten, inputs, is_loss ? Numerics::kNearest : Numerics::kDoubles);
  if (!expected.ok() || !noisy.ok() || !actual.ok()) return {};
  return Matcher(original, rewritten, *std::move(expected), *std::move(noisy),
                 *std::move(actual))
      .Find();
}

std::string WhereGraphsPart(const Graph& original, const Graph& rewritten,
                            const Tensors& inputs, bool is_loss) {
  const Parting parting = FindParting(original, rewritten, inputs, is_loss);
  if (parting.original == kNoNode) return "";
  return absl::StrCat("the graphs differ from tensor ",
                      NodeLabel(original, parting.original), " on",
                      parting.rewritten == kNoNode
                          ? ""
                          : "; in the rewritten graph, from " +
                                NodeLabel(rewritten, parting.rewritten));
}

}  // namespace misfold
