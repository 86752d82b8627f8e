#include "proof/residues.h"

#include <bit>
#include <cmath>

#include "support/random.h"

namespace misfold::proof {
namespace {

constexpr uint64_t kPrimeQ = 1981044071005608131;
constexpr uint64_t kPrimeP = 2 * kPrimeQ + 1;
// Modulo p, every square but 0 and 1 has the order q.
constexpr uint64_t kGenerator = uint64_t{1'000'000'007} * 1'000'000'007;

uint64_t Times(uint64_t a, uint64_t b, uint64_t prime) {
  return static_cast<uint64_t>(static_cast<__uint128_t>(a) * b % prime);
}

uint64_t Raised(uint64_t base, uint64_t exponent, uint64_t prime) {
  uint64_t power = 1;
  for (; exponent > 0; exponent >>= 1, base = Times(base, base, prime)) {
    if ((exponent & 1) != 0) power = Times(power, base, prime);
  }
  return power;
}

uint64_t PowerOfTwo(int exponent, uint64_t prime) {
  return Raised(exponent < 0 ? (prime + 1) / 2 : 2, std::abs(exponent), prime);
}

}  // namespace

Residues Residues::OfInteger(int64_t number) {
  const auto bits = static_cast<uint64_t>(number);
  const uint64_t size = number < 0 ? -bits : bits;
  const Residues positive = {size % kPrimeP, size % kPrimeQ};
  return number < 0 ? -positive : positive;
}

Residues Residues::OfReal(double number) {
  if (number == 0) return {};
  int exponent = 0;
  const auto digits =
      static_cast<int64_t>(std::ldexp(std::frexp(number, &exponent), 53));
  const int zeros = std::countr_zero(static_cast<uint64_t>(digits));
  exponent += zeros - 53;
  return OfInteger(digits >> zeros) *
         Residues{PowerOfTwo(exponent, kPrimeP), PowerOfTwo(exponent, kPrimeQ)};
}

Residues Residues::OfHash(uint64_t hash) {
  return {Mix(hash, 1) % kPrimeP, Mix(hash, 2) % kPrimeQ};
}

Residues Residues::operator+(const Residues& other) const {
  return {(p + other.p) % kPrimeP, (q + other.q) % kPrimeQ};
}

Residues Residues::operator-() const {
  return {(kPrimeP - p) % kPrimeP, (kPrimeQ - q) % kPrimeQ};
}

Residues Residues::operator*(const Residues& other) const {
  return {Times(p, other.p, kPrimeP), Times(q, other.q, kPrimeQ)};
}

Residues Residues::Inverse() const {
  return {Raised(p, kPrimeP - 2, kPrimeP), Raised(q, kPrimeQ - 2, kPrimeQ)};
}

Residues Residues::Exp() const {
  if (q == 0) return OfInteger(1);
  return {Raised(kGenerator, q, kPrimeP), OfHash(q).q};
}

}  // namespace misfold::proof
