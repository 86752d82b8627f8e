// Branches and loops on tensors of terms.

#include "proof/symbolic.h"

namespace misfold::proof {
namespace {

absl::StatusOr<Tensor> BranchOnSymbols(const Node& node, Operands in,
                                       SymbolicEvaluator& evaluator) {
  Terms& terms = evaluator.terms();
  const Symbol choice = evaluator.At(*in[0], 0);
  const DType type = in[0]->type();
  const auto takes = [&](int64_t branch) {
    return type == DType::kPred
               ? choice.value
               : terms.Equal(choice.value, terms.Number(type, branch));
  };
  // The last branch is taken if no other is.
  int64_t last = 0;
  while (last + 1 < std::ssize(node.bodies) && takes(last) != kTrue) ++last;
  MISFOLD_ASSIGN_OR_RETURN(Tensor result,
                           evaluator.Call(*node.bodies[last], {*in[last + 1]}));
  for (int64_t branch = last - 1; branch >= 0; --branch) {
    if (takes(branch) == kFalse) continue;
    MISFOLD_ASSIGN_OR_RETURN(
        const Tensor taken,
        evaluator.Call(*node.bodies[branch], {*in[branch + 1]}));
    result = evaluator.SelectAll({takes(branch)}, taken, result);
  }
  return evaluator.SelectAll({kTrue, choice.defined}, result, result);
}

// Unrolls the loop until its condition is false for all inputs.
absl::StatusOr<Tensor> LoopOnSymbols(const Node& node, Operands in,
                                     SymbolicEvaluator& evaluator) {
  constexpr size_t kMostExits = 32;
  std::vector<std::pair<Symbol, Tensor>> exits;
  Tensor state = *in[0];
  while (true) {
    MISFOLD_ASSIGN_OR_RETURN(const Tensor condition,
                             evaluator.Call(*node.bodies[0], {state}));
    const Symbol goes_on = evaluator.At(condition, 0);
    if (goes_on.value != kTrue || goes_on.defined != kTrue)
      exits.emplace_back(goes_on, state);
    if (goes_on.value == kFalse) break;
    if (exits.size() > kMostExits)
      return Unsupported("a loop has no known bound");
    MISFOLD_ASSIGN_OR_RETURN(state, evaluator.Call(*node.bodies[1], {state}));
  }
  for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit)
    state = evaluator.SelectAll(exit->first, state, exit->second);
  return state;
}

absl::StatusOr<Tensor> MapBodyOnSymbols(const Node& node, Operands in,
                                        SymbolicEvaluator& evaluator) {
  Tensor result(node.shape);
  for (int64_t i = 0; i < result.size(); ++i) {
    MISFOLD_ASSIGN_OR_RETURN(
        const Symbols row,
        evaluator.CallOnScalars(*node.bodies[0], evaluator.RowAt(in, i)));
    SymbolicEvaluator::Set(result, i, row[0]);
  }
  return result;
}

}  // namespace

SymbolicRule ControlRule(const Op& op) {
  if (op.name == "conditional") return BranchOnSymbols;
  if (op.name == "while") return LoopOnSymbols;
  return op.name == "map" ? MapBodyOnSymbols : nullptr;
}

}  // namespace misfold::proof
