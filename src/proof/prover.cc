#include "proof/prover.h"

#include "absl/algorithm/container.h"
#include "oracle/losses.h"
#include "oracle/oracle.h"
#include "proof/cases.h"
#include "proof/notable_inputs.h"
#include "proof/polynomials.h"
#include "proof/witness.h"

namespace misfold {
namespace {

using proof::Goal;
using proof::Shown;

// Work for each term of the budget.
constexpr int64_t kProvingWork = 2;
constexpr int64_t kSearchingWork = 8;
constexpr size_t kMostSearchedGoals = 24;
// The oracle may excuse what the search takes for a difference.
constexpr int kMostCandidatesOfGoal = 12;

Proof Unknown(absl::string_view cause) { return {.cause = std::string(cause)}; }

Tensors WithAssignment(Tensors inputs, const proof::Assignment& assignment) {
  int64_t first = 0;
  for (Tensor& input : inputs) {
    input = input.Clone();
    for (const auto& [number, bits] : assignment) {
      if (number >= first && number < first + input.size())
        input[number - first] = IsFloat(input.type())
                                    ? Element::Real(DecodeReal(bits))
                                    : Element::Integer(bits);
    }
    first += input.size();
  }
  return inputs;
}

class Prover {
 public:
  Prover(const Graph& before, const Graph& after, const ProofOptions& options)
      : before_(before), after_(after), options_(options) {}

  Proof Prove() {
    absl::StatusOr<std::vector<Goal>> goals =
        proof::GoalsOf(before_, after_, terms_, options_.budget);
    has_goals_ = goals.ok();
    if (!has_goals_) return Unknown(goals.status().message());
    int64_t work_left = options_.budget * kProvingWork;
    proof::Polynomials polynomials(terms_, work_left);
    std::vector<Goal> hard;
    Proof result = {.status = Proof::Status::kProved};
    for (const Goal& goal : *goals) {
      if (goal.before.defined == proof::kFalse) {
        // Both may leave the same element open.
        if (goal.after.defined != proof::kFalse) hard.push_back(goal);
      } else if (!proof::KeepsDomain(terms_, goal)) {
        hard.push_back(goal);
      } else if (!terms_.AreEqual(goal.before.value, goal.after.value)) {
        const bool matches =
            polynomials.Match(goal.before.value, goal.after.value);
        if (!matches) hard.push_back(goal);
        result.rounds_constants |= matches && IsFloat(goal.type);
      }
    }
    if (!goals->empty() && absl::c_all_of(*goals, [](const Goal& goal) {
          return goal.before.defined == proof::kFalse;
        }))
      return Unknown(kNeverDefined);
    result.Add(ProveEachForm(hard));
    if (absl::c_any_of(*goals,
                       [&](const Goal& goal) { return IsCoarser(goal); }))
      result.Add(Unknown("the rewritten graph computes in a narrower type"));
    return result;
  }

  // After Prove. It offers variants of `usual` until `confirm` takes one.
  void Refute(const Tensors& usual,
              absl::FunctionRef<bool(const Tensors&)> confirm) const {
    if (!has_goals_) {
      for (const Tensors& inputs : proof::NotableInputs(before_, after_, usual))
        if (confirm(inputs)) return;
    }
    const size_t count = std::min(open_.size(), kMostSearchedGoals);
    bool is_refuted = false;
    for (size_t k = 0; k < count && !is_refuted; ++k) {
      int candidates = 0;
      // The first goal, the last, and others that are spread evenly.
      const Goal& goal =
          open_[k * (open_.size() - 1) / std::max<size_t>(count - 1, 1)];
      proof::FindWitness(
          terms_, goal,
          options_.budget * kSearchingWork / static_cast<int64_t>(count),
          [&](const proof::Assignment& assignment) {
            is_refuted = confirm(WithAssignment(usual, assignment));
            return is_refuted || ++candidates == kMostCandidatesOfGoal;
          });
    }
  }

 private:
  static constexpr absl::string_view kNeverDefined =
      "an element of the original has no value for any input";

  // Reals would hide that.
  bool IsCoarser(const Goal& goal) const {
    const float coarseness = terms_[goal.after.value].coarseness;
    return coarseness > terms_[goal.before.value].coarseness &&
           coarseness > FormatOf(goal.type).epsilon;
  }

  // Elements mostly differ only in which inputs they read.
  Proof ProveEachForm(const std::vector<Goal>& goals) {
    Proof result = {.status = Proof::Status::kProved};
    int64_t work_left = options_.budget * kProvingWork;
    int64_t hashing_left = options_.budget * kSearchingWork;
    absl::flat_hash_set<uint64_t> forms;
    for (const Goal& goal : goals) {
      if (hashing_left > 0) {
        hashing_left -= 4 * std::ssize(proof::Cone(terms_, goal.roots()));
        if (!forms.insert(proof::HashOfForm(terms_, goal)).second) continue;
      }
      const Shown shown = work_left > 0
                              ? proof::ProveByCases(terms_, goal, work_left)
                              : Shown::kNothing;
      result.rounds_constants |= shown == Shown::kEqualButForRounding;
      if (shown == Shown::kNeverDefined) result.Add(Unknown(kNeverDefined));
      if (shown != Shown::kNothing) continue;
      open_.push_back(goal);
      result.Add(Unknown(work_left > 0 ? "it needs a law that the prover lacks"
                                       : "it has too many cases"));
    }
    return result;
  }

  const Graph& before_;
  const Graph& after_;
  const ProofOptions& options_;
  proof::Terms terms_;
  bool has_goals_ = false;
  // The goals that were not proved.
  std::vector<Goal> open_;
};

}  // namespace

Proof Prove(const Graph& sent, const Answer& answer, Verdict& verdict,
            const ProofOptions& options) {
  const auto is_wrong = [](Kind kind) { return kind >= Kind::kWrongShape; };
  if (is_wrong(verdict.kind)) return {.status = Proof::Status::kRefuted};
  if (Fails(verdict.kind, /*strict=*/false))
    return Unknown("the optimizer failed");
  const Graph& before = ReferenceOf(sent, answer);
  const Graph* after = LastGraph(answer);
  const bool is_executed = absl::c_any_of(
      answer.stages, [](const Stage& stage) { return !stage.outputs.empty(); });
  if (answer.has_unread_stage || !answer.skipped.empty() ||
      (is_executed && (after == nullptr || after == &before)))
    return Unknown("there is no rewritten graph that misfold can read");

  Proof result = {.status = Proof::Status::kProved};
  if (after != nullptr && Fingerprint(*after) != Fingerprint(before)) {
    Prover prover(before, *after, options);
    result = prover.Prove();
    if (options.admits && !verdict.inputs.empty()) {
      const Answer graphs = GraphStages(answer);
      prover.Refute(Tensors(verdict.inputs), [&](const Tensors& inputs) {
        // A model is too deep for enclosures, and its inputs here are ordinary.
        if (!options.admits(inputs) ||
            (!IsModelSized(before) &&
             !is_wrong(Judge(sent, graphs, {inputs}, Effort::kProof).kind)))
          return false;
        Verdict placed = Judge(sent, graphs, {inputs});
        if (is_wrong(placed.kind)) verdict = std::move(placed);
        return is_wrong(verdict.kind);
      });
    }
  }
  if (is_wrong(verdict.kind)) return {.status = Proof::Status::kRefuted};
  // A proof is silent on overflow, but must not hide one of ordinary numbers.
  if (verdict.kind != Kind::kNone && !HasExtremeFloats(verdict.inputs))
    result.Add(Unknown("the graphs differ after an overflow or a NaN"));
  if (!verdict.skipped.empty())
    result.Add(Unknown("the tests could not judge it"));
  result.omits_execution = is_executed;
  return result;
}

}  // namespace misfold
