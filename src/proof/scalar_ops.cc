#include "proof/scalar_ops.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "value/order.h"

namespace misfold::proof {
namespace {

bool IsFunction(const Term& term, absl::string_view name) {
  return term.kind == TermKind::kFunction && term.scalar.Is(name);
}

bool HoldsAll(DType type, TypeSet others) {
  const TypeSet narrower = type == DType::kF64   ? kFloatTypes
                           : type == DType::kF32 ? ~Only(DType::kF64)
                                                 : Only(type);
  return (others & ~narrower) == 0;
}

// Spells one op in the few kinds of term that have laws.
class Speller {
 public:
  Speller(Terms& terms, const ScalarOp& scalar, const TermIds& operands)
      : terms_(terms),
        f_(scalar),
        in_(operands),
        x_(operands[0]),
        y_(operands.back()),
        is_irregular_(absl::c_any_of(
            operands, [&](TermId id) { return terms[id].is_irregular; })) {}

  TermId Value() {
    if (f_.op->identity != nullptr && in_.size() == 1) return x_;
    if (f_.Is("maximum"))
      return terms_.Extreme(TermKind::kMaximum, f_.type, in_);
    if (f_.Is("minimum"))
      return terms_.Extreme(TermKind::kMinimum, f_.type, in_);
    if (f_.Is("compare"))
      return Compared(static_cast<Direction>(f_.fields[0]), x_, y_);
    if (f_.Is("convert")) return Converted();
    if (f_.Is("bitcast-convert")) return Reinterpreted();
    if (f_.Is("reduce-precision")) return WithLessPrecision();
    if (f_.from == DType::kPred) return Logic();
    if (is_irregular_) return Irregular();
    if (f_.Is("add") || f_.Is("subtract")) return Added();
    if (f_.Is("multiply")) return Multiplied();
    if (f_.Is("negate")) return terms_.Negated(f_.type, x_);
    if (f_.Is("abs")) return Magnitude(x_);
    if (f_.Is("sign"))
      return terms_.Select(
          terms_.Less(x_, Number(0)), Number(-1),
          terms_.Select(terms_.Less(Number(0), x_), Number(1), Number(0)));
    return IsFloat(f_.from) ? OfReals() : OfIntegers();
  }

  TermId Domain() {
    const auto is = [&](TermId x, Direction direction, Bound number) {
      return Compared(direction, x, Number(number));
    };
    if (f_.Is("divide") || f_.Is("remainder")) {
      const TermId fits =
          IsSigned(f_.type)
              ? terms_.Or({is(x_, Direction::kNe, Bounds::OfType(f_.type).lo),
                           is(y_, Direction::kNe, -1)})
              : kTrue;
      return terms_.And({is(y_, Direction::kNe, 0), fits});
    }
    if (f_.Is("sqrt")) return is(x_, Direction::kGe, 0);
    if (f_.Is("rsqrt"))
      return terms_.And({is(x_, Direction::kGe, 0), is(x_, Direction::kNe, 0)});
    if (f_.Is("log")) return is(x_, Direction::kGt, 0);
    if (f_.Is("log-plus-one"))
      return is(With("add", {x_, Number(1)}), Direction::kGt, 0);
    if (f_.Is("power")) {
      const TermId has_root =
          IsFloat(f_.type)
              ? terms_.Or({is(x_, Direction::kGe, 0),
                           Compared(Direction::kEq, y_, With("floor", {y_}))})
              : kTrue;
      return terms_.And({has_root, terms_.Or({is(x_, Direction::kNe, 0),
                                              is(y_, Direction::kGe, 0)})});
    }
    if (!f_.Is("convert") || !IsFloat(f_.from) || !IsInteger(f_.type))
      return kTrue;
    // No double lies just below the least integer of 64 bits.
    const Bounds all = Bounds::OfType(f_.type);
    return terms_.And({f_.type == DType::kS64
                           ? is(x_, Direction::kGe, all.lo)
                           : is(x_, Direction::kGt, all.lo - 1),
                       is(x_, Direction::kLt, all.hi + 1)});
  }

 private:
  TermId Number(Bound number) { return terms_.Number(f_.from, number); }
  TermId Plus(TermId a, TermId b) { return terms_.Sum(f_.type, {a, b}); }
  TermId Times(TermId a, TermId b) { return terms_.Product(f_.type, a, b); }
  TermId Inverse(TermId x) { return terms_.Inverse(f_.type, x); }
  ScalarOp Named(absl::string_view name) const {
    return {f_.op->table->Find(name), f_.from, f_.from};
  }
  TermId With(absl::string_view name, const TermIds& operands) {
    return ValueOf(terms_, Named(name), operands);
  }
  TermId AsItIs() { return terms_.Function(f_, in_); }

  TermId Magnitude(TermId x) {
    return terms_.Extreme(TermKind::kMaximum, f_.type,
                          {x, terms_.Negated(f_.type, x)});
  }

  TermId Compared(Direction direction, TermId a, TermId b) {
    if ((terms_[a].is_irregular || terms_[b].is_irregular) &&
        terms_.OrdersOf(a, b) == kAnyOrder) {
      ScalarOp compare = Named("compare");
      compare.type = DType::kPred;
      compare.fields = {static_cast<int16_t>(direction),
                        f_.Is("compare") ? f_.fields[1] : int16_t{0}};
      return terms_.Function(compare, {a, b});
    }
    if (direction == Direction::kGt || direction == Direction::kLe)
      std::swap(a, b);
    const TermId plain =
        direction <= Direction::kNe ? terms_.Equal(a, b) : terms_.Less(a, b);
    const bool is_negated = direction == Direction::kNe ||
                            direction == Direction::kLe ||
                            direction == Direction::kGe;
    return is_negated ? terms_.Not(plain) : plain;
  }

  TermId Converted() {
    const DType to = f_.type;
    if (f_.from == to) return x_;
    if (to == DType::kPred) return Compared(Direction::kNe, x_, Number(0));
    if (f_.from == DType::kPred)
      return terms_.Select(x_, terms_.Number(to, 1), terms_.Number(to, 0));
    const Term& x = terms_[x_];
    if (IsFunction(x, "convert")) {
      const bool wraps_more = IsInteger(x.scalar.from) && IsInteger(f_.from) &&
                              IsInteger(to) &&
                              BitWidth(to) <= BitWidth(f_.from);
      if (wraps_more || KeepsValue(x, terms_[x.operands[0]]))
        return ValueOf(terms_, {f_.op, to, x.scalar.from}, x.operands);
    }
    if (!IsFloat(f_.from) || !IsFloat(to)) return AsItIs();
    if (HoldsAll(to, Only(f_.from))) return x_;
    // To round to the precision that its inputs had is no more than any op
    // does. To round to a lower one is an op of its own.
    return !x.is_literal() && HoldsAll(to, x.sources) ? terms_.Rounded(to, x_)
                                                      : AsItIs();
  }

  TermId Reinterpreted() {
    if (f_.from == f_.type) return x_;
    const Term& x = terms_[x_];
    if (IsFunction(x, "bitcast-convert") && x.type() == f_.from)
      return ValueOf(terms_, {f_.op, f_.type, x.scalar.from}, x.operands);
    if (IsFloat(f_.from) || IsFloat(f_.type)) return AsItIs();
    return ValueOf(terms_, {Named("convert").op, f_.type, f_.from}, in_);
  }

  TermId WithLessPrecision() {
    const FloatFormat& format = FormatOf(f_.type);
    const bool keeps_all =
        f_.fields[0] >= BitWidth(f_.type) - format.precision &&
        f_.fields[1] >= format.precision - 1;
    return keeps_all ? x_ : AsItIs();
  }

  TermId Logic() {
    if (f_.Is("not")) return terms_.Not(x_);
    if (f_.Is("and") || f_.Is("multiply")) return terms_.And(in_);
    if (!f_.Is("xor")) return terms_.Or(in_);
    TermId odd = kFalse;
    for (TermId id : in_) odd = terms_.Select(id, terms_.Not(odd), odd);
    return odd;
  }

  // An infinity swallows what is added to it, as in an attention mask.
  TermId Irregular() {
    const auto is_irregular = [&](TermId id) {
      return terms_[id].is_irregular;
    };
    const TermId first = *absl::c_find_if(in_, is_irregular);
    const bool swallows =
        (f_.Is("add") || (f_.Is("subtract") && first == x_)) &&
        terms_[first].is_literal() && absl::c_count_if(in_, is_irregular) == 1;
    return swallows ? first : AsItIs();
  }

  TermId Added() {
    // To add such a number rounds off half of the digits of an ordinary one.
    const auto absorbs = [&](TermId id) {
      const Term& x = terms_[id];
      return x.is_literal() && std::ilogb(DecodeReal(x.detail)) >=
                                   FormatOf(f_.type).precision / 2;
    };
    if (IsFloat(f_.type) && absl::c_any_of(in_, absorbs)) return AsItIs();
    return f_.Is("add") ? terms_.Sum(f_.type, in_)
                        : Plus(x_, terms_.Negated(f_.type, y_));
  }

  TermId Multiplied() {
    TermId product = Number(1);
    for (TermId id : in_) product = Times(product, id);
    return product;
  }

  TermId Exp(TermId x) {
    return IsFunction(terms_[x], "log") ? terms_[x].operands[0]
                                        : terms_.Exp(f_.type, x);
  }

  TermId Logistic(TermId x) {
    return Inverse(Plus(Number(1), Exp(terms_.Negated(f_.type, x))));
  }

  TermId Power() {
    constexpr Bound kMostFactors = 16;
    const Bound n = terms_[y_].bounds.lo;
    if (terms_[y_].is_literal() && std::abs(n) <= kMostFactors &&
        n == std::floor(n) && (n >= 0 || IsFloat(f_.type))) {
      TermId power = Number(1);
      for (int k = 0; k < std::abs(n); ++k) power = Times(power, x_);
      return n < 0 ? Inverse(power) : power;
    }
    if (terms_.Is(x_, 1)) return x_;
    if (!IsFloat(f_.type)) return AsItIs();
    if (terms_.Is(y_, 0.5)) return With("sqrt", {x_});
    if (terms_.Is(y_, -0.5)) return With("rsqrt", {x_});
    return terms_.OrdersOf(x_, Number(0)) == kAbove
               ? Exp(Times(With("log", {x_}), y_))
               : AsItIs();
  }

  // log-plus-one and exponential-minus-one stay, since to spell them out loses
  // digits.
  TermId OfReals() {
    const Term& x = terms_[x_];
    if (f_.Is("divide")) return Times(x_, Inverse(y_));
    if (f_.Is("power")) return Power();
    if (f_.Is("is-finite")) return kTrue;
    if (f_.Is("rsqrt")) return Inverse(With("sqrt", {x_}));
    if (f_.Is("exponential")) return Exp(x_);
    if (f_.Is("logistic")) return Logistic(x_);
    if (f_.Is("tanh"))
      return Plus(Times(Number(2), Logistic(Times(Number(2), x_))), Number(-1));
    if (f_.Is("log") && x.kind == TermKind::kExp) return x.operands[0];
    if (f_.Is("sqrt") && x.kind == TermKind::kProduct &&
        terms_.AreEqual(x.operands[0], x.operands[1]))
      return Magnitude(x.operands[0]);
    return AsItIs();
  }

  // Of and, or and xor.
  TermId Bitwise() {
    const Bits neutral = f_.op->identity(f_.type).bits;
    Element literal = Element::Integer(neutral);
    TermIds others;
    for (TermId id : in_) {
      const Term& x = terms_[id];
      for (TermId part :
           IsFunction(x, f_.op->name) ? x.operands : TermIds{id}) {
        if (terms_[part].is_literal()) {
          literal = f_.op->binary(f_.type, literal,
                                  Element::Integer(terms_[part].detail));
        } else if (const auto twin = absl::c_find(others, part);
                   twin == others.end()) {
          others.push_back(part);
        } else if (!f_.op->idempotent) {
          others.erase(twin);
        }
      }
    }
    if (others.empty() || (f_.op->idempotent && literal.integer(f_.type) ==
                                                    WrapTo(f_.type, ~neutral)))
      return terms_.Literal(f_.type, literal.bits);
    if (literal.bits != neutral)
      others.push_back(terms_.Literal(f_.type, literal.bits));
    return others.size() == 1 ? others[0] : terms_.Function(f_, others);
  }

  TermId OfIntegers() {
    if (f_.op->identity != nullptr) return Bitwise();
    if (f_.Is("not")) return terms_.Negated(f_.type, Plus(x_, Number(1)));
    if (f_.Is("power")) return Power();
    const Term& y = terms_[y_];
    if (in_.size() < 2 || !y.is_literal()) return AsItIs();
    const bool divides = f_.Is("divide");
    if (!divides && !f_.Is("remainder")) {
      if (y.detail == 0) return x_;
      if (!f_.Is("shift-left")) return AsItIs();
      return Times(x_, terms_.Function(f_, {Number(1), y_}));
    }
    const Bounds& x = terms_[x_].bounds;
    if (x.lo > -y.bounds.lo && x.hi < y.bounds.lo)
      return divides ? Number(0) : x_;
    if (std::abs(y.bounds.lo) == 1) return divides ? Times(x_, y_) : Number(0);
    const auto divisor = static_cast<uint64_t>(y.detail);
    if (x.lo < 0 || y.bounds.lo < 0 || !std::has_single_bit(divisor))
      return AsItIs();
    return divides ? With("shift-right-logical",
                          {x_, Number(std::countr_zero(divisor))})
                   : With("and", {x_, Number(divisor - 1)});
  }

  Terms& terms_;
  const ScalarOp& f_;
  const TermIds& in_;
  // The first operand and the last.
  const TermId x_;
  const TermId y_;
  const bool is_irregular_;
};

}  // namespace

TermId ValueOf(Terms& terms, const ScalarOp& scalar, const TermIds& operands) {
  return Speller(terms, scalar, operands).Value();
}

TermId DomainOf(Terms& terms, const ScalarOp& scalar, const TermIds& operands) {
  return Speller(terms, scalar, operands).Domain();
}

TermId Rebuilt(Terms& terms, const Term& term, const TermIds& in) {
  const DType type = term.type();
  switch (term.kind) {
    case TermKind::kVariable:
      return terms.Variable(type, term.detail);
    case TermKind::kLiteral:
      return terms.Literal(type, term.detail);
    case TermKind::kSum:
      return terms.Sum(type, in);
    case TermKind::kProduct:
      return terms.Product(type, in[0], in[1]);
    case TermKind::kInverse:
      return terms.Inverse(type, in[0]);
    case TermKind::kExp:
      return terms.Exp(type, in[0]);
    case TermKind::kMaximum:
    case TermKind::kMinimum:
      return terms.Extreme(term.kind, type, in);
    case TermKind::kLess:
      return terms.Less(in[0], in[1]);
    case TermKind::kEqual:
      return terms.Equal(in[0], in[1]);
    case TermKind::kNot:
      return terms.Not(in[0]);
    case TermKind::kSelect:
      return terms.Select(in[0], in[1], in[2]);
    case TermKind::kFunction:
      return ValueOf(terms, term.scalar, in);
    case TermKind::kOpaque:
      break;
  }
  return terms.Opaque(term.detail, in);
}

}  // namespace misfold::proof
