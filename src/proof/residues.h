// The fingerprint of a term: its value at one fixed, arbitrary point of two
// finite fields. docs/proofs.md gives the chance that unequal terms share one.

#ifndef MISFOLD_PROOF_RESIDUES_H_
#define MISFOLD_PROOF_RESIDUES_H_

#include <cstdint>

namespace misfold::proof {

// Values modulo the primes p and q, where p = 2q + 1. The one modulo q serves
// only as an exponent, so that exp(a + b) = exp(a) exp(b).
struct Residues {
  static Residues OfInteger(int64_t number);
  // `number` must be finite.
  static Residues OfReal(double number);
  // For a value that obeys no law but being itself.
  static Residues OfHash(uint64_t hash);

  Residues operator+(const Residues& other) const;
  Residues operator-() const;
  Residues operator*(const Residues& other) const;
  // That of zero is zero.
  Residues Inverse() const;
  Residues Exp() const;

  uint64_t p = 0;
  uint64_t q = 0;
};

}  // namespace misfold::proof

#endif  // MISFOLD_PROOF_RESIDUES_H_
