#include "proof/goal.h"

#include "absl/algorithm/container.h"
#include "interp/interpreter.h"
#include "support/random.h"

namespace misfold::proof {
namespace {

TermIds Conjuncts(const Terms& terms, TermId id) {
  if (id == kTrue) return {};
  return terms[id].kind == TermKind::kMinimum ? terms[id].operands
                                              : TermIds{id};
}

absl::StatusOr<Tensors> SymbolicOutputs(const Graph& graph,
                                        const Tensors& inputs,
                                        SymbolicEvaluator& evaluator) {
  MISFOLD_ASSIGN_OR_RETURN(const Tensors arguments,
                           BindArguments(graph, inputs));
  MISFOLD_ASSIGN_OR_RETURN(const Tensor root, evaluator.Call(graph, arguments));
  return root.Leaves();
}

}  // namespace

absl::StatusOr<std::vector<Goal>> GoalsOf(const Graph& before,
                                          const Graph& after, Terms& terms,
                                          int64_t budget) {
  SymbolicEvaluator evaluator(*before[0].op->table, terms, budget);
  // This refuses a large model before any work is done.
  MISFOLD_RETURN_IF_ERROR(evaluator.Spend(ElementCount(before) / 2));
  Tensors inputs;
  for (NodeId id : Parameters(before)) {
    for (const Shape& shape : before[id].shape.Leaves())
      inputs.push_back(evaluator.Variables(shape));
    if (before.original == nullptr || !before[id].literal.has_value()) continue;
    MISFOLD_ASSIGN_OR_RETURN(inputs.back(),
                             evaluator.Literals(before[id].literal));
  }
  MISFOLD_ASSIGN_OR_RETURN(const Tensors expected,
                           SymbolicOutputs(before, inputs, evaluator));
  MISFOLD_ASSIGN_OR_RETURN(const Tensors actual,
                           SymbolicOutputs(after, inputs, evaluator));
  MISFOLD_REQUIRE(absl::c_equal(expected, actual,
                                [](const Tensor& a, const Tensor& b) {
                                  return a.shape() == b.shape();
                                }),
                  "the outputs differ in shape");
  std::vector<Goal> goals;
  for (size_t k = 0; k < expected.size(); ++k) {
    for (int64_t i = 0; i < expected[k].size(); ++i)
      goals.push_back({evaluator.At(expected[k], i), evaluator.At(actual[k], i),
                       expected[k].type()});
  }
  return goals;
}

bool KeepsDomain(const Terms& terms, const Goal& goal) {
  if (goal.after.defined == kTrue ||
      terms.AreEqual(goal.before.defined, goal.after.defined))
    return true;
  absl::flat_hash_set<uint64_t> given;
  for (TermId id : Conjuncts(terms, goal.before.defined))
    given.insert(terms[id].identity);
  return absl::c_all_of(Conjuncts(terms, goal.after.defined), [&](TermId id) {
    return given.contains(terms[id].identity);
  });
}

std::vector<TermId> UnsharedTerms(const Terms& terms, const Goal& goal) {
  const std::array<Symbol, 2> sides = {goal.before, goal.after};
  std::array<absl::flat_hash_set<uint64_t>, 2> identities;
  for (int side = 0; side < 2; ++side) {
    for (TermId id : Cone(terms, {sides[side].value, sides[side].defined}))
      identities[side].insert(terms[id].identity);
  }
  std::vector<TermId> unshared = Cone(terms, goal.roots());
  std::erase_if(unshared, [&](TermId id) {
    return identities[0].contains(terms[id].identity) &&
           identities[1].contains(terms[id].identity);
  });
  return unshared;
}

uint64_t HashOfForm(const Terms& terms, const Goal& goal) {
  absl::flat_hash_map<TermId, uint64_t> hashes;
  uint64_t variables = 0;
  for (TermId id : Cone(terms, goal.roots())) {
    const Term& term = terms[id];
    uint64_t hash = Mix(static_cast<uint64_t>(term.type()),
                        term.kind == TermKind::kVariable
                            ? ++variables
                            : HashOfHead(term, term.operands.empty()
                                                   ? nullptr
                                                   : &terms[term.operands[0]]));
    // The order of these operands follows from the names of the variables.
    const bool is_set =
        term.kind == TermKind::kMaximum || term.kind == TermKind::kMinimum;
    for (TermId operand : term.operands)
      hash = is_set ? hash + Scramble(hashes[operand])
                    : Mix(hash, hashes[operand]);
    hashes[id] = Scramble(hash);
  }
  uint64_t form = 0;
  for (TermId id : goal.roots()) form = Mix(form, hashes[id]);
  return form;
}

}  // namespace misfold::proof
