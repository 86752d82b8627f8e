// A scalar expression in the elements of a graph's inputs. Floats are read as
// reals, and integers wrap. A term says nothing of where it is defined: a
// second term says that (proof/symbolic.h).

#ifndef MISFOLD_PROOF_TERM_H_
#define MISFOLD_PROOF_TERM_H_

#include <limits>

#include "ir/op.h"
#include "proof/residues.h"

namespace misfold::proof {

using TermId = int32_t;
using TermIds = absl::InlinedVector<TermId, 4>;

enum class TermKind : uint8_t {
  kVariable,
  kLiteral,
  kSum,
  kProduct,
  kInverse,
  kExp,
  kMaximum,
  // Of predicates, their conjunction.
  kMinimum,
  kLess,
  kEqual,
  kNot,
  kSelect,
  // A core op of which little more is known than that it is a function.
  kFunction,
  // A function that has only a name. To evaluate it gives its first operand.
  kOpaque,
};

// Holds every double and every integer of 64 bits.
using Bound = long double;
inline constexpr Bound kUnbounded = std::numeric_limits<Bound>::infinity();

// Where a term's value lies, if it is defined.
struct Bounds {
  static Bounds OfType(DType type) {
    if (IsFloat(type)) return {};
    return {static_cast<Bound>(MinInteger(type)),
            static_cast<Bound>(MaxInteger(type))};
  }
  bool IsWithin(const Bounds& other) const {
    return lo >= other.lo && hi <= other.hi;
  }

  Bound lo = -kUnbounded;
  Bound hi = kUnbounded;
  bool is_never_zero = false;
};

// An elementwise core op, with all that its result depends on but operands.
struct ScalarOp {
  bool Is(absl::string_view name) const { return op->name == name; }

  const Op* op = nullptr;
  // Of the result and of the operands.
  DType type = DType::kPred;
  DType from = DType::kPred;
  // The op's fields, if it has any.
  std::array<int16_t, 2> fields = {};
};

struct Term {
  DType type() const { return scalar.type; }
  bool is_literal() const { return kind == TermKind::kLiteral; }

  TermKind kind;
  // Only a kFunction has an op.
  ScalarOp scalar;
  TermIds operands;
  // A variable's number, a literal's Element::bits, or an opaque's name.
  int64_t detail = 0;

  // The rest follows from the above.
  Residues residues;
  // Equal for two terms only if their values are, where both are defined.
  uint64_t identity = 0;
  Bounds bounds;
  // The float types that its inputs have, or that they were last rounded to.
  TypeSet sources = 0;
  // The largest epsilon among the types in which a part of it is rounded.
  float coarseness = 0;
  // Whether it may be infinite or NaN, so that no law of the reals holds.
  bool is_irregular = false;
  // Whether it has no meaning for some inputs, as a quotient has not.
  bool is_partial = false;
};

// A concrete value, as in Element::bits. Each float is a double.
using Bits = int64_t;
inline Bound NumberOf(DType type, Bits bits) {
  if (type == DType::kU64) return static_cast<uint64_t>(bits);
  return IsFloat(type) ? Bound{DecodeReal(bits)} : static_cast<Bound>(bits);
}
// The nearest value of an integer type, or the nearest double.
Bits BitsOf(DType type, Bound number);

// The value of a term that is no variable, given those of its operands.
Bits Compute(const Term& term, absl::Span<const Bits> in);

// How far `value` may be from the number that it was rounded from. One with few
// digits is meant as it stands.
double RoundingOf(DType type, double value);

// Whether a small change of a real operand can change its value by much.
bool Jumps(const Term& term);

// For a term that is no literal, given its operands.
Bounds BoundsOf(const Term& term, absl::Span<const Term* const> operands);

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_TERM_H_
