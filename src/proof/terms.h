// A store of terms, in which each exists once. Its constructors simplify.

#ifndef MISFOLD_PROOF_TERMS_H_
#define MISFOLD_PROOF_TERMS_H_

#include <deque>

#include "absl/container/flat_hash_map.h"
#include "proof/term.h"

namespace misfold::proof {

inline constexpr TermId kFalse = 0;
inline constexpr TermId kTrue = 1;

// The ways in which one value may stand to another.
using Orders = uint8_t;
inline constexpr Orders kBelow = 1;
inline constexpr Orders kSame = 2;
inline constexpr Orders kAbove = 4;
inline constexpr Orders kAnyOrder = kBelow | kSame | kAbove;

// What one case of a proof takes for granted.
class Assumptions {
 public:
  // `order` is a single one. The terms must outlive this.
  void Add(const Term& a, Orders order, const Term& b);
  Orders OrdersOf(const Term& a, const Term& b) const;
  void Narrow(Term& term) const;

 private:
  void AddChains(const Term& low, const Term& high);

  std::vector<std::pair<const Term*, const Term*>> ascending_;
  absl::flat_hash_map<uint64_t, Orders> orders_;
  absl::flat_hash_map<uint64_t, Bounds> bounds_;
};

class Terms {
 public:
  explicit Terms(Assumptions assumptions = {});

  const Term& operator[](TermId id) const { return terms_[id]; }
  int64_t size() const { return std::ssize(terms_); }
  const Assumptions& assumptions() const { return assumptions_; }
  Orders OrdersOf(TermId a, TermId b) const;
  bool AreEqual(TermId a, TermId b) const {
    return terms_[a].identity == terms_[b].identity;
  }
  // Whether the term is this literal.
  bool Is(TermId id, Bound number) const;

  TermId Variable(DType type, int64_t number);
  TermId Literal(DType type, Bits bits);
  TermId Number(DType type, Bound number) {
    return Literal(type, BitsOf(type, number));
  }

  // The operands of these must be regular numbers, and no predicates.
  TermId Sum(DType type, TermIds operands);
  TermId Product(DType type, TermId a, TermId b);
  // The same real, with the coarseness of `type`.
  TermId Rounded(DType type, TermId x);
  TermId Negated(DType type, TermId x);
  TermId Inverse(DType type, TermId x);
  TermId Exp(DType type, TermId x);

  // `kind` is kMaximum or kMinimum. There must be an operand.
  TermId Extreme(TermKind kind, DType type, const TermIds& operands);
  // The operands of these two must be regular, or literals.
  TermId Less(TermId a, TermId b);
  TermId Equal(TermId a, TermId b);
  TermId Not(TermId x);
  TermId And(const TermIds& operands);
  TermId Or(TermIds operands);
  TermId Select(TermId condition, TermId if_true, TermId if_false);
  // Without the laws of that op, which ValueOf (proof/scalar_ops.h) applies.
  TermId Function(const ScalarOp& scalar, TermIds operands);
  TermId Opaque(uint64_t name, TermIds operands);

 private:
  TermId Make(TermKind kind, DType type, TermIds operands, int64_t detail = 0);
  TermId Intern(Term term);
  void Derive(Term& term) const;
  std::optional<Bits> Folded(const Term& term) const;
  void DropDominated(bool is_maximum, TermIds& operands) const;

  Assumptions assumptions_;
  // Its references stay valid as it grows.
  std::deque<Term> terms_;
  absl::flat_hash_map<uint64_t, TermId> by_structure_;
};

// The terms that `roots` depend on, themselves included, operands first.
std::vector<TermId> Cone(const Terms& terms, absl::Span<const TermId> roots);

// A hash of what a term does to its operands. Float types do not count, unless
// it rounds to one.
uint64_t HashOfHead(const Term& term, const Term* first_operand);

// Whether the term converts integers that its type holds exactly.
bool KeepsValue(const Term& term, const Term& operand);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_TERMS_H_
