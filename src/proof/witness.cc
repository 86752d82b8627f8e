#include "proof/witness.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "support/random.h"

namespace misfold::proof {
namespace {

// A number for each variable of the goal.
using Point = std::vector<Bound>;

Bound Representable(DType type, Bound number) {
  if (!IsFloat(type)) return NumberOf(type, BitsOf(type, number));
  const Bound largest = FormatOf(type).max;
  return RoundTo(type,
                 static_cast<double>(std::clamp(number, -largest, largest)));
}

// The terms of a goal, ready to be evaluated many times. A *slot* is a place in
// this list.
class GoalProgram {
 public:
  GoalProgram(const Terms& terms, const Goal& goal)
      : terms_(terms),
        cone_(Cone(terms, goal.roots())),
        values_(cone_.size()),
        type_(goal.type) {
    for (TermId id : cone_) {
      if (terms[id].kind == TermKind::kVariable)
        variables_.push_back(SlotOf(id));
      for (TermId& operand : operands_.emplace_back(terms[id].operands))
        operand = SlotOf(operand);
    }
    absl::c_transform(goal.roots(), roots_.begin(),
                      [&](TermId id) { return SlotOf(id); });
  }

  int size() const { return static_cast<int>(cone_.size()); }
  int SlotOf(TermId id) const {
    return static_cast<int>(absl::c_lower_bound(cone_, id) - cone_.begin());
  }
  const Term& term(int slot) const { return terms_[cone_[slot]]; }
  const TermIds& operands(int slot) const { return operands_[slot]; }
  const std::vector<int>& variables() const { return variables_; }
  Bound number(int slot) const {
    return NumberOf(term(slot).type(), values_[slot]);
  }

  // Gives whether the goal clearly fails there, with no overflow to excuse it.
  bool Run(const Point& point) {
    for (size_t k = 0; k < point.size(); ++k)
      values_[variables_[k]] = BitsOf(term(variables_[k]).type(), point[k]);
    bool overflows = false;
    for (int slot = 0; slot < size(); ++slot) {
      if (term(slot).kind == TermKind::kVariable) continue;
      in_.clear();
      for (int operand : operands_[slot]) in_.push_back(values_[operand]);
      values_[slot] = Compute(term(slot), in_);
      overflows = overflows || Wraps(slot);
    }
    if (overflows || values_[roots_[1]] == 0) return false;
    const Bound expected = number(roots_[0]);
    const Bound actual = number(roots_[2]);
    if (!IsFloat(type_)) return values_[roots_[3]] == 0 || expected != actual;
    const FloatFormat& format = FormatOf(type_);
    if (!(std::abs(expected) <= format.max)) return false;
    const Bound margin = std::max(std::min(256 * format.epsilon, 0.05), 1e-9) *
                             std::abs(expected) +
                         4 * format.min_normal;
    return values_[roots_[3]] == 0 || std::abs(expected - actual) > margin;
  }

  Assignment assignment() const {
    Assignment values;
    for (int slot : variables_)
      values.emplace_back(term(slot).detail, values_[slot]);
    return values;
  }

 private:
  bool Wraps(int slot) const {
    const Term& x = term(slot);
    const bool adds = x.kind == TermKind::kSum;
    if (!IsSigned(x.type()) || (!adds && x.kind != TermKind::kProduct))
      return false;
    Bound whole = adds ? 0 : 1;
    for (int operand : operands_[slot])
      whole = adds ? whole + number(operand) : whole * number(operand);
    return whole != number(slot);
  }

  const Terms& terms_;
  const std::vector<TermId> cone_;
  std::vector<TermIds> operands_;
  std::vector<int> variables_;
  std::array<int, 4> roots_ = {};
  std::vector<Bits> values_;
  std::vector<Bits> in_;
  DType type_;
};

class WitnessSearch {
 public:
  WitnessSearch(const Terms& terms, const Goal& goal, int64_t work,
                absl::FunctionRef<bool(const Assignment&)> accept)
      : program_(terms, goal),
        seen_orders_(program_.size()),
        work_left_(work),
        accept_(accept),
        random_(goal.after.value) {
    for (int slot = 0; slot < program_.size(); ++slot) Note(slot, all_);
    for (TermId id : UnsharedTerms(terms, goal))
      Note(program_.SlotOf(id), unshared_);
  }

  void Search() {
    Point point(program_.variables().size());
    Try(point);
    while (work_left_ > 0 && !point.empty()) {
      if (starts_.empty() || random_.Percent(25)) {
        Spread(point);
      } else {
        point = random_.Pick(starts_);
      }
      if (random_.Percent(40)) Mutate(point);
      Try(point);
      const std::vector<int>& boundaries = Favoured(&Landmarks::boundaries);
      if (!boundaries.empty() && random_.Percent(70))
        Approach(random_.Pick(boundaries), point);
    }
  }

 private:
  struct Landmarks {
    std::vector<int> boundaries;
    std::vector<int> literals;
  };

  void Note(int slot, Landmarks& landmarks) const {
    const Term& term = program_.term(slot);
    if (term.is_literal() && !term.is_irregular)
      landmarks.literals.push_back(slot);
    if (term.kind == TermKind::kSelect || term.kind == TermKind::kMaximum ||
        term.kind == TermKind::kMinimum || Jumps(term))
      landmarks.boundaries.push_back(slot);
  }

  const std::vector<int>& Favoured(std::vector<int> Landmarks::*list) {
    return (unshared_.*list).empty() || random_.Percent(30) ? all_.*list
                                                            : unshared_.*list;
  }

  DType TypeOf(size_t variable) const {
    return program_.term(program_.variables()[variable]).type();
  }

  void Assign(Point& point, size_t variable, Bound number) const {
    point[variable] =
        Representable(TypeOf(variable), std::isnan(number) ? 0 : number);
  }

  // Keeps a point as a start if a comparison has a new outcome there.
  void Try(const Point& point) {
    if (work_left_ <= 0) return;
    work_left_ -= program_.size();
    if (program_.Run(point) && accept_(program_.assignment())) work_left_ = 0;
    bool is_new = false;
    for (int slot : all_.boundaries) {
      if (program_.term(slot).type() != DType::kPred) continue;
      const Orders outcome = program_.number(slot) != 0 ? kAbove : kSame;
      is_new = is_new || (seen_orders_[slot] & outcome) == 0;
      seen_orders_[slot] |= outcome;
    }
    if (is_new) starts_.push_back(point);
  }

  Bound SomeNumber(DType type) {
    const std::vector<int>& literals = Favoured(&Landmarks::literals);
    const Bound sign = random_.Percent(35) ? -1 : 1;
    if (!literals.empty() && random_.Percent(35))
      return sign * program_.term(random_.Pick(literals)).bounds.lo +
             random_.Pick<Bound>({0, 0, 0, 1, -1, 0.5, -0.5});
    if (random_.Percent(25)) return sign * random_.Below(3);
    if (IsFloat(type))
      return sign * std::ldexp(Bound(random_.Between(4, 7)) / 4,
                               static_cast<int>(random_.Between(-30, 30)));
    const Bound power =
        std::ldexp(1.0L, static_cast<int>(random_.Below(BitWidth(type) + 1)));
    return sign * (random_.Percent(40) ? power + random_.Between(-1, 1)
                                       : power * random_.Bits() / 0x1p64L);
  }

  // Small numbers. Those of an input may be all alike, scaled or shifted.
  void Spread(Point& point) {
    const int64_t style = random_.Below(6);
    const bool are_positive = random_.Percent(30);
    const DType chosen = TypeOf(random_.Below(std::ssize(point)));
    const Bound number = SomeNumber(chosen);
    for (size_t k = 0; k < point.size(); ++k) {
      Bound x = TypeOf(k) == DType::kPred
                    ? random_.Below(2)
                    : random_.Between(are_positive ? 1 : -4, 4);
      if (TypeOf(k) == chosen) {
        if (style == 0) x = number;
        if (style == 1) x *= number;
        if (style == 2) x += number;
        if (style == 3) x = SomeNumber(chosen);
      }
      Assign(point, k, x);
    }
  }

  void Mutate(Point& point) {
    const int64_t variable = random_.Below(std::ssize(point));
    Assign(point, variable,
           random_.Percent(15) ? random_.Pick(point)
                               : SomeNumber(TypeOf(variable)));
  }

  // A variable that the slot depends on, or -1.
  int64_t VariableBelow(int slot) {
    constexpr int kWalks = 8;
    for (int walk = 0; walk < kWalks; ++walk) {
      int at = slot;
      while (!program_.operands(at).empty())
        at = random_.Pick(program_.operands(at));
      if (program_.term(at).kind == TermKind::kVariable)
        return absl::c_lower_bound(program_.variables(), at) -
               program_.variables().begin();
    }
    return -1;
  }

  // Moves one variable until two sides of the boundary meet.
  void Approach(int slot, Point& point) {
    const auto is_logic = [&](int at) {
      const TermIds& in = program_.operands(at);
      return !in.empty() && program_.term(in[0]).type() == DType::kPred;
    };
    while (is_logic(slot))
      slot = program_.term(slot).kind == TermKind::kSelect
                 ? program_.operands(slot)[0]
                 : random_.Pick(program_.operands(slot));
    const int64_t variable = VariableBelow(slot);
    if (variable < 0) return;
    TermIds sides = program_.operands(slot);
    if (sides.empty()) return Assign(point, variable, 1 - point[variable]);
    random_.Shuffle(sides);
    // A rounding has a boundary at each half.
    const Bound level = random_.Percent(50)
                            ? std::round(program_.number(sides[0])) +
                                  random_.Pick<Bound>({0, 0.5, -0.5})
                            : SomeNumber(program_.term(sides[0]).type());
    const auto gap_at = [&](Bound number) {
      Assign(point, variable, number);
      Try(point);
      return program_.number(sides[0]) -
             (sides.size() > 1 ? program_.number(sides[1]) : level);
    };
    const Bound root = Solve(point[variable], gap_at);
    if (!std::isfinite(root)) return;
    const DType type = TypeOf(variable);
    // Rounding can excuse a difference that is very near a boundary.
    const Bound size = std::max<Bound>(std::abs(root), 0x1p-20L);
    const Bound unit = IsFloat(type) ? size * FormatOf(type).epsilon : 1;
    for (Bound step : {1.0L, size / 8, size / 256, size / 8192, 0.0L, unit}) {
      gap_at(root + step);
      if (step != 0) gap_at(root - step);
    }
  }

  // The secant method, and bisection once two points enclose a root.
  Bound Solve(Bound a, absl::FunctionRef<Bound(Bound)> gap_at) {
    constexpr int kSteps = 40;
    Bound gap_a = gap_at(a);
    Bound b = a + random_.Pick<Bound>({1, -1}) *
                      std::max<Bound>(std::abs(a) / 4,
                                      random_.Pick<Bound>({1, 1, 16, 4096}));
    for (int step = 0; step < kSteps && gap_a != 0 && work_left_ > 0; ++step) {
      const Bound gap_b = gap_at(b);
      if (gap_b == 0) return b;
      if (gap_b == gap_a) return step == 0 ? NAN : b;
      const bool encloses = (gap_a < 0) != (gap_b < 0);
      Bound next = b - gap_b * (b - a) / (gap_b - gap_a);
      if ((encloses && step % 2 == 1) || !std::isfinite(next))
        next = (a + b) / 2;
      if (std::abs(next - b) <= 0x1p-40L * std::abs(b)) return next;
      if (!encloses || (gap_at(next) < 0) != (gap_b < 0)) {
        a = b;
        gap_a = gap_b;
      }
      b = next;
    }
    return gap_a == 0 ? a : b;
  }

  GoalProgram program_;
  Landmarks all_;
  Landmarks unshared_;
  std::vector<Point> starts_;
  std::vector<Orders> seen_orders_;
  int64_t work_left_;
  absl::FunctionRef<bool(const Assignment&)> accept_;
  Random random_;
};

}  // namespace

void FindWitness(const Terms& terms, const Goal& goal, int64_t work,
                 absl::FunctionRef<bool(const Assignment&)> accept) {
  WitnessSearch(terms, goal, work, accept).Search();
}

}  // namespace misfold::proof
