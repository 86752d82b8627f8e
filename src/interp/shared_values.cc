#include "interp/shared_values.h"

#include "absl/container/fixed_array.h"
#include "interp/approximations.h"
#include "interp/evaluator.h"

namespace misfold {

SharedValues::SharedValues(absl::Span<const Tensors> sets, const Budget& budget,
                           Allowances allowances, Kernel kernel)
    : sets_(sets),
      options_{.budget = budget, .allowances = std::move(allowances)},
      kernel_(std::move(kernel)) {
  known_.reserve(32);
}

bool SharedValues::IsWorthSharing(const Graph& graph) const {
  constexpr int kFewNodes = 128;
  constexpr int64_t kFewElements = 1 << 14;
  return graph.size() <= kFewNodes &&
         ElementCount(graph) <=
             std::min(kFewElements, options_.budget.live_elements);
}

absl::StatusOr<std::vector<SharedValues::Values>> SharedValues::Arguments(
    const Graph& graph) {
  const NodeIds parameters = Parameters(graph);
  std::vector<Values> arguments(parameters.size());
  for (const Tensors& set : sets_) {
    if (absl::c_equal(parameters, set, [&](NodeId id, const Tensor& input) {
          return graph[id].shape == input.shape();
        })) {
      for (size_t k = 0; k < set.size(); ++k) arguments[k].push_back(&set[k]);
      continue;
    }
    // Parameters that are tuples have the same fingerprint whatever they hold.
    known_.clear();
    MISFOLD_ASSIGN_OR_RETURN(Tensors grouped, BindArguments(graph, set));
    for (size_t k = 0; k < grouped.size(); ++k)
      arguments[k].push_back(&tensors_.emplace_back(std::move(grouped[k])));
  }
  return arguments;
}

absl::StatusOr<std::vector<Tensors>> SharedValues::Evaluate(
    const Graph& graph) {
  // Only the interpreter changes the operands of an op.
  if (!kernel_ && (!IsWorthSharing(graph) || RoundsAgain(options_.allowances) ||
                   UsesTf32(options_.allowances)))
    return EvaluateOnEach(graph, sets_, options_.budget, options_.allowances);
  evaluators_.clear();
  MISFOLD_ASSIGN_OR_RETURN(const std::vector<Values> arguments,
                           Arguments(graph));
  Values root;
  MISFOLD_RETURN_IF_ERROR(
      Run(graph, arguments, kernel_ ? nullptr : NodeFingerprints(graph).data(),
          root));
  std::vector<Tensors> outputs;
  outputs.reserve(root.size());
  for (const Tensor* value : root) outputs.push_back(value->Leaves());
  return outputs;
}

absl::Status SharedValues::Run(const Graph& graph,
                               absl::Span<const Values> arguments,
                               const uint64_t* fingerprints, Values& result) {
  absl::FixedArray<bool, 64> is_live(graph.root + 1, false);
  absl::FixedArray<Values, 24> values(graph.root + 1);
  is_live[graph.root] = true;
  for (NodeId id = graph.root; id >= 0; --id) {
    if (!is_live[id]) continue;
    for (size_t k = 0; fingerprints != nullptr && k < known_.size(); ++k) {
      if (known_[k].first == fingerprints[id]) values[id] = known_[k].second;
    }
    if (!values[id].empty()) continue;
    for (NodeId operand : graph[id].operands) is_live[operand] = true;
  }
  absl::InlinedVector<Values, 4> operands;
  for (NodeId id = 0; id <= graph.root; ++id) {
    const Node& node = graph[id];
    if (!is_live[id] || !values[id].empty()) continue;
    if (node.op->role == Role::kParameter) {
      values[id] = arguments[node.attribute(0)];
    } else if (node.op->role == Role::kConstant) {
      values[id].assign(sets_.size(), &node.literal);
    } else {
      operands.clear();
      for (NodeId operand : node.operands) operands.push_back(values[operand]);
      MISFOLD_RETURN_IF_ERROR(Apply(node, operands, values[id]));
      if (fingerprints != nullptr)
        known_.emplace_back(fingerprints[id], values[id]);
    }
  }
  result = values[graph.root];
  return absl::OkStatus();
}

absl::Status SharedValues::Apply(const Node& node,
                                 absl::Span<const Values> operands,
                                 Values& result) {
  absl::InlinedVector<const Tensor*, 4> in(operands.size());
  for (size_t set = 0; set < sets_.size(); ++set) {
    bool is_as_before = set > 0;
    for (size_t k = 0; k < operands.size(); ++k)
      is_as_before &=
          std::exchange(in[k], operands[k][set]) == operands[k][set];
    if (is_as_before) {
      result.push_back(result.back());
      continue;
    }
    if (kernel_) {
      if (std::optional<Tensor> value = kernel_(node, in)) {
        result.push_back(&tensors_.emplace_back(*std::move(value)));
        continue;
      }
    }
    if (node.op->evaluate == nullptr) {
      MISFOLD_ASSIGN_OR_RETURN(Graph lowered,
                               LowerNode(node, in, options_.allowances));
      // Moving a graph leaves its constants where they are.
      MISFOLD_RETURN_IF_ERROR(Run(lowered, operands, nullptr, result));
      lowered_.push_back(std::move(lowered));
      return absl::OkStatus();
    }
    while (evaluators_.size() <= set)
      evaluators_.push_back(MakeEvaluator(options_));
    absl::StatusOr<Tensor> value = ApplyCoreOp(node, in, *evaluators_[set]);
    if (!value.ok()) return std::move(value).status();
    AllowForApproximation(*node.op, options_.allowances, *value);
    result.push_back(&tensors_.emplace_back(*std::move(value)));
  }
  return absl::OkStatus();
}

}  // namespace misfold
