#include "proof/cases.h"

#include "absl/algorithm/container.h"
#include "proof/polynomials.h"

namespace misfold::proof {
namespace {

constexpr int kMostSplits = 48;

// How does `a` stand to `b`?
struct Question {
  TermId a;
  TermId b;
};

bool IsOpenQuestion(const Terms& terms, Question question) {
  return !terms[question.a].is_irregular && !terms[question.b].is_irregular &&
         !std::has_single_bit(terms.OrdersOf(question.a, question.b));
}

// A question whose answer makes the term simpler.
std::optional<Question> QuestionOn(const Terms& terms, TermId id) {
  const Term& term = terms[id];
  const TermIds& in = term.operands;
  const bool is_extreme =
      term.kind == TermKind::kMaximum || term.kind == TermKind::kMinimum;
  const bool is_predicate = term.type() == DType::kPred;
  if (term.kind == TermKind::kSelect || term.kind == TermKind::kNot ||
      (is_extreme && is_predicate))
    return QuestionOn(terms, is_extreme ? *absl::c_min_element(in) : in[0]);
  Question question = {id, kFalse};
  if (is_extreme || term.kind == TermKind::kLess ||
      term.kind == TermKind::kEqual) {
    question = {in[0], in[1]};
  } else if (!is_predicate) {
    return std::nullopt;
  }
  if (!IsOpenQuestion(terms, question)) return std::nullopt;
  return question;
}

// What both sides have alike rarely needs to be split.
std::optional<Question> NextQuestion(const Terms& terms, const Goal& goal) {
  for (const std::vector<TermId>& candidates :
       {UnsharedTerms(terms, goal), Cone(terms, goal.roots())}) {
    for (TermId id : candidates) {
      if (const auto question = QuestionOn(terms, id)) return question;
    }
  }
  return std::nullopt;
}

class CaseSplit {
 public:
  explicit CaseSplit(int64_t& work_left) : work_left_(work_left) {}

  Shown Prove(const Terms& terms, const Goal& goal, int splits) {
    if (goal.before.defined == kFalse) return Shown::kNeverDefined;
    if (KeepsDomain(terms, goal)) {
      if (terms.AreEqual(goal.before.value, goal.after.value))
        return Shown::kEqual;
      // The caller has tried the goal as a whole.
      if (splits > 0 && Polynomials(terms, work_left_)
                            .Match(goal.before.value, goal.after.value))
        return IsFloat(goal.type) ? Shown::kEqualButForRounding : Shown::kEqual;
    }
    if (work_left_ <= 0 || splits == kMostSplits) return Shown::kNothing;
    const std::optional<Question> question = NextQuestion(terms, goal);
    if (!question) return Shown::kNothing;
    // Bounds hold only where a term is defined.
    const Orders possible =
        terms[question->a].is_partial || terms[question->b].is_partial
            ? kAnyOrder
            : terms.OrdersOf(question->a, question->b);
    Shown all = Shown::kNeverDefined;
    for (Orders order : {kBelow, kAbove, kSame}) {
      if ((possible & order) == 0) continue;
      const Shown one = ProveCase(terms, goal, *question, order, splits + 1);
      if (one == Shown::kNothing) return one;
      all = std::max(all, one);
    }
    return all;
  }

 private:
  Shown ProveCase(const Terms& terms, const Goal& goal, Question question,
                  Orders order, int splits) {
    Assumptions assumptions = terms.assumptions();
    assumptions.Add(terms[question.a], order, terms[question.b]);
    Terms simpler(std::move(assumptions));
    // Of two equal terms, the earlier one serves for both.
    const auto [earlier, later] = std::minmax(question.a, question.b);
    const bool substitutes = order == kSame && !terms[later].is_literal() &&
                             !terms[earlier].is_partial;
    absl::flat_hash_map<TermId, TermId> rebuilt;
    const std::vector<TermId> cone = Cone(terms, goal.roots());
    work_left_ -= 4 * std::ssize(cone);
    for (TermId id : cone) {
      TermIds operands = terms[id].operands;
      for (TermId& operand : operands) operand = rebuilt[operand];
      const TermId made =
          substitutes && rebuilt.contains(earlier) && terms.AreEqual(id, later)
              ? rebuilt[earlier]
              : Rebuilt(simpler, terms[id], operands);
      rebuilt[id] = made;
    }
    const auto in_case = [&](Symbol x) {
      return Symbol{rebuilt[x.value], rebuilt[x.defined]};
    };
    return Prove(simpler,
                 {in_case(goal.before), in_case(goal.after), goal.type},
                 splits);
  }

  int64_t& work_left_;
};

}  // namespace

Shown ProveByCases(const Terms& terms, const Goal& goal, int64_t& work_left) {
  return CaseSplit(work_left).Prove(terms, goal, /*splits=*/0);
}

}  // namespace misfold::proof
