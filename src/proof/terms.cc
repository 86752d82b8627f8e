#include "proof/terms.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "support/random.h"

namespace misfold::proof {
namespace {

uint64_t NumberKind(DType type) {
  return static_cast<uint64_t>(IsFloat(type) ? DType::kF64 : type);
}

// A hash of the question "is a below b?". For reals it is that of a - b.
uint64_t HashOfPair(const Term& a, const Term& b) {
  return IsFloat(a.type()) ? (a.residues + -b.residues).p
                           : Mix(a.identity, b.identity);
}

Orders Mirrored(Orders orders) {
  return (orders & kSame) | ((orders & kBelow) != 0 ? kAbove : 0) |
         ((orders & kAbove) != 0 ? kBelow : 0);
}

Residues ResiduesOfLiteral(DType type, Bits bits) {
  if (IsFloat(type))
    return std::isfinite(DecodeReal(bits)) ? Residues::OfReal(DecodeReal(bits))
                                           : Residues::OfHash(bits);
  // As a signed number, so that adding 255 to a byte is subtracting 1.
  const int unused = 64 - BitWidth(type);
  return Residues::OfInteger(
      static_cast<int64_t>(static_cast<uint64_t>(bits) << unused) >> unused);
}

Residues ResiduesOf(const Term& term, absl::Span<const Term* const> in) {
  uint64_t hash = HashOfHead(term, in.empty() ? nullptr : in[0]);
  Residues sum;
  switch (term.kind) {
    case TermKind::kLiteral:
      return ResiduesOfLiteral(term.type(), term.detail);
    case TermKind::kSum:
      for (const Term* x : in) sum = sum + x->residues;
      return sum;
    case TermKind::kProduct:
      return in[0]->residues * in[1]->residues;
    case TermKind::kInverse:
      return in[0]->residues.Inverse();
    case TermKind::kExp:
      return in[0]->residues.Exp();
    case TermKind::kLess:
      return Residues::OfHash(Mix(hash, HashOfPair(*in[0], *in[1])));
    case TermKind::kEqual:
      sum = in[0]->residues + -in[1]->residues;
      return Residues::OfHash(Mix(hash, (sum * sum).p));
    default:
      for (const Term* x : in) hash = Mix(hash, x->identity);
      return Residues::OfHash(hash);
  }
}

bool HasDomain(const Term& term) {
  if (term.kind != TermKind::kFunction) return term.kind == TermKind::kInverse;
  const ScalarOp& f = term.scalar;
  return f.Is("sqrt") || f.Is("log") || f.Is("log-plus-one") || f.Is("power") ||
         f.Is("divide") || f.Is("remainder") ||
         (IsFloat(f.from) && IsInteger(f.type));
}

bool Rounds(const Term& term) {
  if (!IsFloat(term.type())) return false;
  if (term.is_literal())
    return RoundingOf(term.type(), DecodeReal(term.detail)) > 0;
  return term.kind == TermKind::kSum || term.kind == TermKind::kProduct ||
         term.kind == TermKind::kInverse || term.kind == TermKind::kExp ||
         term.kind == TermKind::kFunction;
}

bool IsSameStructure(const Term& a, const Term& b) {
  return a.kind == b.kind && a.detail == b.detail && a.operands == b.operands &&
         a.scalar.op == b.scalar.op && a.scalar.type == b.scalar.type &&
         a.scalar.from == b.scalar.from && a.scalar.fields == b.scalar.fields;
}

}  // namespace

// All that is below `low` is below all that is above `high`.
void Assumptions::AddChains(const Term& low, const Term& high) {
  std::vector<const Term*> lows = {&low};
  std::vector<const Term*> highs = {&high};
  for (const auto& [a, b] : ascending_) {
    if (b->identity == low.identity) lows.push_back(a);
    if (a->identity == high.identity) highs.push_back(b);
  }
  for (const Term* a : lows) {
    for (const Term* b : highs) {
      const bool is_new = orders_.emplace(HashOfPair(*a, *b), kBelow).second;
      orders_.emplace(HashOfPair(*b, *a), kAbove);
      if (is_new || (a == &low && b == &high)) ascending_.emplace_back(a, b);
    }
  }
}

void Assumptions::Add(const Term& a, Orders order, const Term& b) {
  if (order == kAbove) return Add(b, kBelow, a);
  if (order == kBelow) {
    AddChains(a, b);
  } else {
    orders_[HashOfPair(a, b)] = orders_[HashOfPair(b, a)] = kSame;
  }
  // The bounds of a term do not hold where it is not defined.
  const auto bound = [&](const Term& x, Orders side, const Term& by) {
    if (x.is_literal() || by.is_partial) return;
    const Bound gap = side == kSame || IsFloat(x.type()) ? 0 : 1;
    Bounds& known = bounds_[x.identity];
    if (side != kAbove) known.hi = std::min(known.hi, by.bounds.hi - gap);
    if (side != kBelow) known.lo = std::max(known.lo, by.bounds.lo + gap);
    known.is_never_zero = known.is_never_zero ||
                          (side == kBelow && by.bounds.hi <= 0) ||
                          (side == kAbove && by.bounds.lo >= 0);
  };
  bound(a, order, b);
  bound(b, Mirrored(order), a);
}

Orders Assumptions::OrdersOf(const Term& a, const Term& b) const {
  if (orders_.empty()) return kAnyOrder;
  const auto found = orders_.find(HashOfPair(a, b));
  return found != orders_.end() ? found->second : kAnyOrder;
}

void Assumptions::Narrow(Term& term) const {
  const auto found = bounds_.find(term.identity);
  if (found == bounds_.end()) return;
  const Bounds& known = found->second;
  const Bounds both = {std::max(term.bounds.lo, known.lo),
                       std::min(term.bounds.hi, known.hi),
                       term.bounds.is_never_zero || known.is_never_zero};
  if (both.lo <= both.hi) term.bounds = both;
}

bool KeepsValue(const Term& term, const Term& operand) {
  if (term.kind != TermKind::kFunction || !term.scalar.Is("convert") ||
      IsFloat(term.scalar.from))
    return false;
  const Bound exact = std::ldexp(1.0L, FormatOf(term.type()).precision);
  return operand.bounds.IsWithin(IsFloat(term.type())
                                     ? Bounds{-exact, exact}
                                     : Bounds::OfType(term.type()));
}

uint64_t HashOfHead(const Term& term, const Term* first_operand) {
  const ScalarOp& f = term.scalar;
  uint64_t hash = Mix(static_cast<uint64_t>(term.kind) << 16 |
                          NumberKind(f.type) << 8 | NumberKind(f.from),
                      term.detail);
  if (f.op == nullptr) return hash;
  hash = Mix(Mix(Mix(hash, f.op->hash), f.fields[0]), f.fields[1]);
  if (f.Is("bitcast-convert")) hash = Mix(hash, static_cast<uint64_t>(f.from));
  const bool is_elementwise = f.op->unary != nullptr || f.op->binary != nullptr;
  return is_elementwise || KeepsValue(term, *first_operand)
             ? hash
             : Mix(hash, static_cast<uint64_t>(f.type));
}

Terms::Terms(Assumptions assumptions) : assumptions_(std::move(assumptions)) {
  Literal(DType::kPred, 0);
  Literal(DType::kPred, 1);
}

void Terms::Derive(Term& term) const {
  absl::InlinedVector<const Term*, 4> in;
  for (TermId id : term.operands) {
    const Term& x = *in.emplace_back(&terms_[id]);
    if (IsFloat(x.type())) term.sources |= x.sources;
    term.coarseness = std::max(term.coarseness, x.coarseness);
    term.is_irregular = term.is_irregular || x.is_irregular;
    term.is_partial = term.is_partial || x.is_partial;
  }
  const ScalarOp& f = term.scalar;
  if (term.kind == TermKind::kVariable ||
      (f.op != nullptr && f.op->unary == nullptr && f.op->binary == nullptr))
    term.sources = Only(f.type);
  if (Rounds(term))
    term.coarseness =
        std::max(term.coarseness, static_cast<float>(FormatOf(f.type).epsilon));
  term.is_partial = term.is_partial || HasDomain(term);
  term.residues = ResiduesOf(term, in);
  term.identity = Mix(NumberKind(f.type), term.residues.p);
  if (term.is_literal()) {
    const Bound number = NumberOf(f.type, term.detail);
    term.is_irregular = !std::isfinite(number);
    if (!std::isnan(number)) term.bounds = {number, number};
  } else {
    term.bounds = BoundsOf(term, in);
    term.is_irregular =
        IsFloat(f.type) &&
        (term.is_irregular || (f.op != nullptr && f.Is("bitcast-convert")));
    assumptions_.Narrow(term);
  }
  if (term.bounds.lo > 0 || term.bounds.hi < 0)
    term.bounds.is_never_zero = true;
}

std::optional<Bits> Terms::Folded(const Term& term) const {
  if (term.is_literal()) return std::nullopt;
  const DType type = term.type();
  if (const Bits bits = BitsOf(type, term.bounds.lo);
      term.bounds.lo == term.bounds.hi &&
      NumberOf(type, bits) == term.bounds.lo)
    return bits;
  if (term.residues.p == 0) return 0;
  if (term.operands.empty() || term.kind == TermKind::kOpaque)
    return std::nullopt;
  absl::InlinedVector<Bits, 4> in;
  for (TermId id : term.operands) {
    if (!terms_[id].is_literal()) return std::nullopt;
    in.push_back(terms_[id].detail);
  }
  const Bits bits = Compute(term, in);
  const bool is_exact = !IsFloat(type) || term.is_irregular || Jumps(term) ||
                        ResiduesOfLiteral(type, bits).p == term.residues.p;
  return is_exact ? std::optional(bits) : std::nullopt;
}

TermId Terms::Intern(Term term) {
  uint64_t hash = Mix(static_cast<uint64_t>(term.kind) << 8 |
                          static_cast<uint64_t>(term.type()),
                      term.detail);
  if (term.scalar.op != nullptr) hash += term.scalar.op->hash;
  for (TermId id : term.operands) hash = Mix(hash, id);
  const auto known = by_structure_.find(hash);
  if (known != by_structure_.end() &&
      IsSameStructure(terms_[known->second], term))
    return known->second;
  Derive(term);
  if (const std::optional<Bits> bits = Folded(term))
    return Literal(term.type(), *bits);
  terms_.push_back(std::move(term));
  return by_structure_[hash] = static_cast<TermId>(size() - 1);
}

TermId Terms::Make(TermKind kind, DType type, TermIds operands,
                   int64_t detail) {
  const bool compares = kind == TermKind::kLess || kind == TermKind::kEqual;
  const DType from = compares ? terms_[operands[0]].type() : type;
  return Intern({.kind = kind,
                 .scalar = {.type = type, .from = from},
                 .operands = std::move(operands),
                 .detail = detail});
}

Orders Terms::OrdersOf(TermId a, TermId b) const {
  const Term& x = terms_[a];
  const Term& y = terms_[b];
  if (x.is_irregular || y.is_irregular) {
    // An infinity lies beyond all that is regular.
    if (x.is_irregular && y.is_irregular) return kAnyOrder;
    if (y.is_irregular) return Mirrored(OrdersOf(b, a));
    if (x.bounds.lo != x.bounds.hi) return kAnyOrder;
    return x.bounds.lo > 0 ? kAbove : kBelow;
  }
  if (x.identity == y.identity) return kSame;
  if (const Orders assumed = assumptions_.OrdersOf(x, y); assumed != kAnyOrder)
    return assumed;
  const bool may_meet = x.bounds.lo <= y.bounds.hi &&
                        y.bounds.lo <= x.bounds.hi &&
                        !(x.bounds.is_never_zero && Is(b, 0)) &&
                        !(y.bounds.is_never_zero && Is(a, 0));
  return (x.bounds.lo < y.bounds.hi ? kBelow : 0) | (may_meet ? kSame : 0) |
         (x.bounds.hi > y.bounds.lo ? kAbove : 0);
}

bool Terms::Is(TermId id, Bound number) const {
  const Term& term = terms_[id];
  return term.is_literal() && NumberOf(term.type(), term.detail) == number;
}

TermId Terms::Variable(DType type, int64_t number) {
  return Make(TermKind::kVariable, type, {}, number);
}

TermId Terms::Literal(DType type, Bits bits) {
  if (IsFloat(type) && std::isnan(DecodeReal(bits))) bits = EncodeReal(NAN);
  return Make(TermKind::kLiteral, type, {}, bits);
}

TermId Terms::Sum(DType type, TermIds operands) {
  operands.erase(std::remove_if(operands.begin(), operands.end(),
                                [&](TermId id) { return Is(id, 0); }),
                 operands.end());
  if (operands.empty()) return Number(type, 0);
  if (operands.size() == 1) return operands[0];
  return Make(TermKind::kSum, type, std::move(operands));
}

TermId Terms::Product(DType type, TermId a, TermId b) {
  if (Is(a, 1)) return b;
  if (Is(b, 1)) return a;
  return Make(TermKind::kProduct, type, {a, b});
}

TermId Terms::Rounded(DType type, TermId x) {
  return terms_[x].coarseness == 0 ? x : Make(TermKind::kSum, type, {x});
}

TermId Terms::Negated(DType type, TermId x) {
  return Product(type,
                 IsFloat(type)
                     ? Number(type, -1)
                     : Literal(type, static_cast<Bits>(WrapTo(type, -1))),
                 x);
}

TermId Terms::Inverse(DType type, TermId x) {
  return Make(TermKind::kInverse, type, {x});
}

TermId Terms::Exp(DType type, TermId x) {
  return Make(TermKind::kExp, type, {x});
}

// Comparing each pair would take too long on a long list.
void Terms::DropDominated(bool is_maximum, TermIds& operands) const {
  constexpr size_t kFew = 12;
  const Orders beyond = is_maximum ? kAbove : kBelow;
  const TermId strongest =
      *absl::c_max_element(operands, [&](TermId a, TermId b) {
        return is_maximum ? terms_[a].bounds.lo < terms_[b].bounds.lo
                          : terms_[a].bounds.hi > terms_[b].bounds.hi;
      });
  const TermIds rivals =
      operands.size() <= kFew ? operands : TermIds{strongest};
  for (TermId rival : rivals) {
    if (!absl::c_linear_search(operands, rival)) continue;
    const auto loses = [&](TermId id) {
      return id != rival && (Is(id, is_maximum ? -kUnbounded : kUnbounded) ||
                             (OrdersOf(id, rival) & beyond) == 0);
    };
    operands.erase(std::remove_if(operands.begin(), operands.end(), loses),
                   operands.end());
  }
}

TermId Terms::Extreme(TermKind kind, DType type, const TermIds& operands) {
  if (type == DType::kPred && kind == TermKind::kMaximum) return Or(operands);
  TermIds flat;
  for (TermId id : operands) {
    const Term& x = terms_[id];
    if (x.kind == kind) {
      flat.insert(flat.end(), x.operands.begin(), x.operands.end());
    } else {
      flat.push_back(id);
    }
  }
  absl::c_sort(flat, [&](TermId a, TermId b) {
    return std::pair(terms_[a].identity, a) < std::pair(terms_[b].identity, b);
  });
  flat.erase(std::unique(flat.begin(), flat.end(),
                         [&](TermId a, TermId b) { return AreEqual(a, b); }),
             flat.end());
  DropDominated(kind == TermKind::kMaximum, flat);
  return flat.size() == 1 ? flat[0] : Make(kind, type, std::move(flat));
}

TermId Terms::Less(TermId a, TermId b) {
  const Orders orders = OrdersOf(a, b);
  if ((orders & kBelow) == 0) return kFalse;
  if (orders == kBelow) return kTrue;
  if (terms_[a].type() == DType::kPred) return And({Not(a), b});
  return Make(TermKind::kLess, DType::kPred, {a, b});
}

TermId Terms::Equal(TermId a, TermId b) {
  const Orders orders = OrdersOf(a, b);
  if ((orders & kSame) == 0) return kFalse;
  if (orders == kSame) return kTrue;
  const Term& x = terms_[a];
  if (x.type() == DType::kPred) return Select(b, a, Not(a));
  if (x.kind == TermKind::kProduct && IsFloat(x.type()) && Is(b, 0))
    return Or({Equal(x.operands[0], b), Equal(x.operands[1], b)});
  if (x.kind == TermKind::kFunction && x.scalar.Is("sqrt") && Is(b, 0))
    return Equal(x.operands[0], b);
  return Make(TermKind::kEqual, DType::kPred, {a, b});
}

TermId Terms::Not(TermId x) {
  if (terms_[x].kind == TermKind::kNot) return terms_[x].operands[0];
  return Make(TermKind::kNot, DType::kPred, {x});
}

TermId Terms::And(const TermIds& operands) {
  TermIds open;
  absl::c_copy_if(operands, std::back_inserter(open),
                  [](TermId id) { return id != kTrue; });
  if (open.size() < 2) return open.empty() ? kTrue : open[0];
  return Extreme(TermKind::kMinimum, DType::kPred, open);
}

TermId Terms::Or(TermIds operands) {
  for (TermId& id : operands) id = Not(id);
  return Not(And(operands));
}

TermId Terms::Select(TermId condition, TermId if_true, TermId if_false) {
  if (condition == kTrue || if_true == if_false) return if_true;
  if (condition == kFalse) return if_false;
  // A partial branch may have no value just where the other one is taken.
  if (AreEqual(if_true, if_false) && !terms_[if_true].is_partial)
    return if_true;
  if (terms_[condition].kind == TermKind::kNot)
    return Select(Not(condition), if_false, if_true);
  if (if_false == kFalse) return And({condition, if_true});
  if (if_false == kTrue) return Or({Not(condition), if_true});
  if (if_true == kFalse) return And({Not(condition), if_false});
  if (if_true == kTrue) return Or({condition, if_false});
  return Make(TermKind::kSelect, terms_[if_true].type(),
              {condition, if_true, if_false});
}

TermId Terms::Function(const ScalarOp& scalar, TermIds operands) {
  if (scalar.op->identity != nullptr)
    absl::c_sort(operands, [&](TermId a, TermId b) {
      return terms_[a].identity < terms_[b].identity;
    });
  return Intern({.kind = TermKind::kFunction,
                 .scalar = scalar,
                 .operands = std::move(operands)});
}

TermId Terms::Opaque(uint64_t name, TermIds operands) {
  const DType type = terms_[operands[0]].type();
  return Make(TermKind::kOpaque, type, std::move(operands),
              static_cast<int64_t>(name));
}

std::vector<TermId> Cone(const Terms& terms, absl::Span<const TermId> roots) {
  absl::flat_hash_set<TermId> seen;
  std::vector<TermId> cone;
  const auto add = [&](TermId id) {
    if (seen.insert(id).second) cone.push_back(id);
  };
  absl::c_for_each(roots, add);
  for (size_t next = 0; next < cone.size(); ++next)
    absl::c_for_each(terms[cone[next]].operands, add);
  absl::c_sort(cone);
  return cone;
}

}  // namespace misfold::proof
