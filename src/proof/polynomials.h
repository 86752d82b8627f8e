// Compares terms as polynomials. Unlike a fingerprint, that allows for the
// rounding of folded constants, and knows that integers wrap.

#ifndef MISFOLD_PROOF_POLYNOMIALS_H_
#define MISFOLD_PROOF_POLYNOMIALS_H_

#include <map>

#include "proof/terms.h"

namespace misfold::proof {

class Polynomials {
 public:
  // It takes its work from `work_left`. Without any, nothing matches.
  Polynomials(const Terms& terms, int64_t& work_left)
      : terms_(terms), work_left_(work_left) {}

  bool Match(TermId a, TermId b);

  struct Coefficient {
    // Of reals: the number, and how far rounding may have moved it.
    double value = 0;
    double radius = 0;
    // Of integers: the number, as in Element::bits.
    uint64_t bits = 0;
  };
  // Atoms and their exponents, by atom. An atom is a term that is no sum or
  // product, and is known by a hash.
  using Monomial = absl::InlinedVector<std::pair<uint64_t, int>, 3>;
  using Polynomial = std::map<Monomial, Coefficient>;

 private:
  bool Expand(TermId root);
  Polynomial Expanded(const Term& term);
  Polynomial Atom(const Term& term);
  // The same number for polynomials that match.
  uint64_t ClassOf(TermId id);

  const Terms& terms_;
  int64_t& work_left_;
  std::map<TermId, Polynomial> expanded_;
  absl::flat_hash_map<TermId, uint64_t> classes_;
  // The first term of each class, by a hash of its monomials.
  absl::flat_hash_map<uint64_t, std::vector<TermId>> founders_;
};

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_POLYNOMIALS_H_
