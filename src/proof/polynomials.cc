#include "proof/polynomials.h"

#include <cmath>

#include "absl/algorithm/container.h"
#include "support/random.h"

namespace misfold::proof {
namespace {

using Coefficient = Polynomials::Coefficient;
using Monomial = Polynomials::Monomial;
using Polynomial = Polynomials::Polynomial;

// However wide the radius is, numbers that differ by more do not match.
constexpr double kMostRelativeError = 1.0 / 32;
constexpr size_t kMostMonomials = 2048;

Polynomial OneAtom(uint64_t atom) {
  Polynomial polynomial;
  polynomial[Monomial(1, {atom, 1})] = {.value = 1, .bits = 1};
  return polynomial;
}

Coefficient Added(DType type, const Coefficient& a, const Coefficient& b) {
  if (!IsFloat(type))
    return {.bits = static_cast<uint64_t>(WrapTo(type, a.bits + b.bits))};
  const double sum = a.value + b.value;
  const bool is_absorbed = sum == a.value || sum == b.value;
  return {sum, a.radius + b.radius +
                   (is_absorbed ? FormatOf(type).epsilon * std::abs(sum)
                                : RoundingOf(type, sum))};
}

Coefficient Multiplied(DType type, const Coefficient& a, const Coefficient& b) {
  if (!IsFloat(type))
    return {.bits = static_cast<uint64_t>(WrapTo(type, a.bits * b.bits))};
  const double product = a.value * b.value;
  const bool rounds = std::abs(a.value) != 1 && std::abs(b.value) != 1;
  const bool underflows = product == 0 && a.value != 0 && b.value != 0;
  return {product, a.radius * std::abs(b.value) + b.radius * std::abs(a.value) +
                       (rounds ? RoundingOf(type, product) : 0) +
                       (underflows ? FormatOf(type).min_normal : 0)};
}

void AddMonomial(DType type, const Monomial& monomial, const Coefficient& c,
                 Polynomial& sum) {
  const auto [place, is_new] = sum.try_emplace(monomial, c);
  Coefficient& total = place->second;
  if (!is_new) total = Added(type, total, c);
  if (IsFloat(type) ? total.value == 0 && total.radius == 0 : total.bits == 0)
    sum.erase(place);
}

Monomial Merged(Monomial a, const Monomial& b) {
  for (const auto& [atom, exponent] : b) {
    const auto place = absl::c_find_if(
        a, [atom = atom](const auto& factor) { return factor.first >= atom; });
    if (place == a.end() || place->first != atom) {
      a.insert(place, {atom, exponent});
    } else if ((place->second += exponent) == 0) {
      a.erase(place);
    }
  }
  return a;
}

bool HasSmallExponents(const Polynomial& polynomial) {
  constexpr int kMostExponent = 1 << 16;
  return absl::c_all_of(polynomial, [](const auto& part) {
    return absl::c_all_of(part.first, [](const auto& factor) {
      return std::abs(factor.second) < kMostExponent;
    });
  });
}

bool AreAlike(DType type, const Polynomial& a, const Polynomial& b) {
  return absl::c_equal(a, b, [&](const auto& one, const auto& other) {
    const Coefficient& x = one.second;
    const Coefficient& y = other.second;
    const double most =
        std::min(x.radius + y.radius, kMostRelativeError * std::abs(x.value));
    // A sum that cancels may have lost all its digits on one side.
    const bool is_lost = std::abs(x.radius - y.radius) > std::abs(x.value) / 2;
    return one.first == other.first && !is_lost &&
           (IsFloat(type) ? std::abs(x.value - y.value) <= most
                          : x.bits == y.bits);
  });
}

std::optional<Coefficient> ConstantOf(const Polynomial& polynomial) {
  if (polynomial.empty()) return Coefficient();
  if (polynomial.size() > 1 || !polynomial.begin()->first.empty())
    return std::nullopt;
  return polynomial.begin()->second;
}

// A continuous function of reals, on numbers.
std::optional<Coefficient> OnConstants(const Term& term,
                                       absl::Span<const Coefficient> in) {
  constexpr double kRoundingsOfLibrary = 4;
  absl::InlinedVector<Bits, 2> point;
  for (const Coefficient& x : in) point.push_back(EncodeReal(x.value));
  Coefficient result = {DecodeReal(Compute(term, point))};
  result.radius = RoundingOf(term.type(), result.value) *
                  (term.kind == TermKind::kInverse ? 1 : kRoundingsOfLibrary);
  for (size_t k = 0; k < in.size(); ++k) {
    point[k] = EncodeReal(in[k].value + in[k].radius);
    result.radius += std::abs(DecodeReal(Compute(term, point)) - result.value);
    point[k] = EncodeReal(in[k].value);
  }
  if (!std::isfinite(result.value + result.radius) ||
      (result.value == 0 && term.bounds.is_never_zero))
    return std::nullopt;
  return result;
}

}  // namespace

bool Polynomials::Match(TermId a, TermId b) {
  return Expand(a) && Expand(b) &&
         AreAlike(terms_[a].type(), expanded_[a], expanded_[b]);
}

bool Polynomials::Expand(TermId root) {
  std::vector<TermId> pending = {root};
  while (!pending.empty() && work_left_ > 0) {
    const TermId id = pending.back();
    const size_t count = pending.size();
    if (!expanded_.contains(id)) {
      for (TermId operand : terms_[id].operands) {
        if (!expanded_.contains(operand)) pending.push_back(operand);
      }
      if (pending.size() > count) continue;
      const Polynomial& made = expanded_[id] = Expanded(terms_[id]);
      work_left_ -= 1 + std::ssize(made);
    }
    pending.pop_back();
  }
  return pending.empty();
}

uint64_t Polynomials::ClassOf(TermId id) {
  if (const auto known = classes_.find(id); known != classes_.end())
    return known->second;
  const DType type = terms_[id].type();
  const Polynomial& polynomial = expanded_[id];
  uint64_t hash = IsFloat(type) ? 0 : 1 + static_cast<uint64_t>(type);
  for (const auto& [monomial, coefficient] : polynomial) {
    hash = Mix(hash, IsFloat(type) ? 0 : coefficient.bits);
    for (const auto& [atom, exponent] : monomial)
      hash = Mix(Mix(hash, atom), exponent);
  }
  std::vector<TermId>& founders = founders_[hash];
  const auto founder = absl::c_find_if(founders, [&](TermId other) {
    --work_left_;
    return AreAlike(type, expanded_[other], polynomial);
  });
  return classes_[id] =
             founder != founders.end() ? *founder : founders.emplace_back(id);
}

Polynomial Polynomials::Atom(const Term& term) {
  // A threshold that has moved by a rounding is another threshold.
  if (term.operands.empty() || (Jumps(term) && IsFloat(term.scalar.from)))
    return OneAtom(term.identity);
  std::vector<uint64_t> operands;
  for (TermId id : term.operands) operands.push_back(ClassOf(id));
  if (term.kind == TermKind::kMaximum || term.kind == TermKind::kMinimum ||
      term.kind == TermKind::kProduct)
    absl::c_sort(operands);
  uint64_t atom = HashOfHead(term, &terms_[term.operands[0]]);
  for (uint64_t operand : operands) atom = Mix(atom, operand);
  return OneAtom(atom);
}

Polynomial Polynomials::Expanded(const Term& term) {
  const DType type = term.type();
  Polynomial result;
  if (term.is_irregular) return Atom(term);
  if (term.is_literal()) {
    const double value = IsFloat(type) ? DecodeReal(term.detail) : 0;
    AddMonomial(type, {},
                {value, RoundingOf(type, value) / 2,
                 static_cast<uint64_t>(term.detail)},
                result);
    return result;
  }
  if (term.kind == TermKind::kSum) {
    for (TermId id : term.operands) {
      for (const auto& [monomial, coefficient] : expanded_[id])
        AddMonomial(type, monomial, coefficient, result);
    }
    return result;
  }
  if (term.operands.empty()) return Atom(term);
  const Polynomial& first = expanded_[term.operands[0]];
  if (term.kind == TermKind::kProduct) {
    const Polynomial& second = expanded_[term.operands[1]];
    if (std::min(first.size(), second.size()) > 1 &&
        first.size() * second.size() > kMostMonomials)
      return Atom(term);
    for (const auto& [a, x] : first) {
      for (const auto& [b, y] : second)
        AddMonomial(type, Merged(a, b), Multiplied(type, x, y), result);
    }
    return HasSmallExponents(result) ? result : Atom(term);
  }
  if (!IsFloat(type) || Jumps(term) || term.kind == TermKind::kSelect)
    return Atom(term);
  Monomial factors;
  absl::InlinedVector<Coefficient, 2> numbers;
  if (term.kind == TermKind::kInverse && first.size() == 1) {
    factors = first.begin()->first;
    for (auto& factor : factors) factor.second = -factor.second;
    numbers = {first.begin()->second};
  } else {
    for (TermId id : term.operands) {
      const std::optional<Coefficient> number = ConstantOf(expanded_[id]);
      if (!number) return Atom(term);
      numbers.push_back(*number);
    }
  }
  const std::optional<Coefficient> number = OnConstants(term, numbers);
  if (!number) return Atom(term);
  AddMonomial(type, factors, *number, result);
  return result;
}

}  // namespace misfold::proof
