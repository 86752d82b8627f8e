#include "oracle/compare.h"

#include "absl/algorithm/container.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

// Whether a NaN, an infinity or an overflow explains that floats differ.
bool SpecialValuesExplain(DType type, const Element& expected,
                          const Element& actual) {
  const uint8_t marks = Inherit(expected, actual);
  const auto is_finite = [&](const Element& x) {
    return !IsFloat(type) || std::isfinite(x.real());
  };
  // A rewrite that takes ordinary numbers out of a function's domain, as x / 0
  // or sqrt(-x) does, has no excuse.
  if ((expected.marks & kSpecial) == 0 && (marks & kNearInfinity) == 0)
    return false;
  if ((marks & kSpecial) != 0 || (marks & kNearInfinity) == kNearInfinity)
    return true;
  return (marks & kNearInfinity) != 0 &&
         !(is_finite(expected) && is_finite(actual));
}

Kind KindOfDifference(DType type, const Element& expected,
                      const Element& actual) {
  if ((expected.marks & kWrapped) != 0) return Kind::kOverflow;
  return SpecialValuesExplain(type, expected, actual) ? Kind::kFloatSpecial
                                                      : Kind::kWrongValue;
}

// Whether the printed values differ by more than a few roundings.
bool PrintApart(DType type, const Element& expected, const Element& actual) {
  if (!IsFloat(type)) return expected.bits != actual.bits;
  return std::isfinite(expected.real()) &&
         !(std::abs(expected.real() - actual.real()) <=
           64 * FormatOf(type).epsilon * std::abs(expected.real()));
}

bool IsStray(DType type, const Element& expected, const Element& actual) {
  if ((expected.marks & (kOpen | kSpecial | kWrapped)) != 0 ||
      (IsFloat(type) && !std::isfinite(expected.real())) ||
      !Disjoint(type, expected, PlainNumber(type, actual)))
    return false;
  // An infinite operand, as in a mask, is no cause for an overflow.
  const bool has_cause = (expected.marks & kMayOverflow) != 0 ||
                         ((expected.marks & kMetInfinity) != 0 &&
                          (actual.marks & kMayOverflow) == 0);
  return !(has_cause &&
           (actual.open() || SpecialValuesExplain(type, expected, actual)));
}

void CompareElements(DType type, const Element& expected, const Element& actual,
                     ElementPlace place, Comparison& result) {
  if (expected.bits == actual.bits && expected.exact() && actual.exact() &&
      (expected.marks & kAnyValue) == 0)
    return result.Add(place, ElementFate::kCompared);
  if ((expected.marks & kAnyValue) != 0) {
    result.suspicious = result.suspicious || expected.bits != actual.bits;
    return result.Add(place, ElementFate::kUnspecified);
  }
  result.suspicious = result.suspicious || PrintApart(type, expected, actual);
  if (IsStray(type, expected, actual)) result.strays.push_back(place);
  // What the original defines must stay defined.
  const bool became_unspecified =
      !expected.open() && (actual.marks & kOpen) == kUnspecified;
  if (became_unspecified || Disjoint(type, expected, actual))
    return result.Add(place, ElementFate::kCompared,
                      KindOfDifference(type, expected, actual));
  if (TooWideToTell(type, expected) || TooWideToTell(type, actual)) {
    result.suspicious =
        result.suspicious || (expected.bits != actual.bits &&
                              (Inherit(expected, actual) & kSpecial) == 0);
    return result.Add(place, ElementFate::kUndecided);
  }
  const bool zeros_differ = IsFloat(type) && expected.exact() &&
                            actual.exact() && expected.real() == 0 &&
                            expected.bits != actual.bits;
  result.Add(place, ElementFate::kCompared,
             zeros_differ ? Kind::kFloatSpecial : Kind::kNone);
}

}  // namespace

void Comparison::Add(ElementPlace place, ElementFate how, Kind difference) {
  judged.push_back(how);
  ++(how == ElementFate::kCompared
         ? tally.compared
         : (how == ElementFate::kUndecided ? tally.undecided
                                           : tally.unspecified));
  if (difference > kind) {
    kind = difference;
    wrong.clear();
  }
  if (difference == kind && kind != Kind::kNone) wrong.push_back(place);
}

bool SameShapes(const Tensors& a, const Tensors& b) {
  return absl::c_equal(a, b, [](const Tensor& x, const Tensor& y) {
    return x.shape() == y.shape();
  });
}

bool TooWideToTell(DType type, const Element& x) {
  if (x.exact()) return false;
  if (x.open() || type == DType::kPred) return true;
  const double width = x.hi - x.lo;
  if (!IsFloat(type)) return width > std::max(1.0, Range(type, x).nearest());
  // After many sums, the magnitude says nothing of the size of a wrong result.
  constexpr int kManyTerms = 32;
  return width > 0x1p-4 &&
         width >
             0.9 * (x.terms < kManyTerms ? x.magnitude : std::abs(x.real()));
}

Comparison CompareResults(const Tensors& expected, const Tensors& actual) {
  if (!SameShapes(expected, actual)) return {.kind = Kind::kWrongShape};
  Comparison result;
  for (int output = 0; output < std::ssize(expected); ++output) {
    const Tensor& a = expected[output];
    for (int64_t i = 0; i < a.size(); ++i)
      CompareElements(a.type(), a.At(i), actual[output].At(i), {output, i},
                      result);
  }
  return result;
}

Tensors AllowedForExecution(const Tensors& original,
                            const Tensors& last_stage) {
  Tensors allowed;
  for (size_t output = 0; output < original.size(); ++output) {
    if (((original[output].Marks() | last_stage[output].Marks()) &
         kInherited) == 0) {
      allowed.push_back(last_stage[output]);
      continue;
    }
    Tensor& tensor = allowed.emplace_back(last_stage[output].Clone());
    for (int64_t i = 0; i < tensor.size(); ++i) {
      const uint8_t marks = (tensor[i].marks & ~kWrapped) |
                            (original[output].At(i).marks &
                             (kWrapped | kSpecial | kAnyValue | kNearInfinity));
      // An executed number does not tell whether an infinity led to it.
      tensor[i].marks = marks | ((marks & kNearInfinity) != 0 ? kSpecial : 0);
    }
  }
  return allowed;
}

}  // namespace misfold
