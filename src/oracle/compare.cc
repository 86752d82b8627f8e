#include "oracle/compare.h"

#include "absl/algorithm/container.h"
#include "value/enclosure.h"

namespace misfold {
namespace {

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

Kind KindOfDifference(DType type, const Element& expected,
                      const Element& actual) {
  if (!Disjoint(type, expected, actual)) {
    const bool zeros_differ = IsFloat(type) && expected.exact() &&
                              actual.exact() && expected.real() == 0 &&
                              expected.bits != actual.bits;
    return zeros_differ ? Kind::kFloatSpecial : Kind::kNone;
  }
  if ((expected.marks & kWrapped) != 0) return Kind::kOverflow;
  return (Inherit(expected, actual) & kSpecial) != 0 ? Kind::kFloatSpecial
                                                     : Kind::kWrongValue;
}

void CompareElements(DType type, const Element& expected, const Element& actual,
                     ElementPlace place, Comparison& result) {
  if ((expected.marks & kAnyValue) != 0 || (actual.marks & kUnspecified) != 0) {
    ++result.tally.unspecified;
    return;
  }
  const Kind kind = KindOfDifference(type, expected, actual);
  if (kind == Kind::kNone &&
      (TooWideToTell(type, expected) || TooWideToTell(type, actual))) {
    ++result.tally.undecided;
    result.suspicious =
        result.suspicious || (expected.bits != actual.bits &&
                              (Inherit(expected, actual) & kSpecial) == 0);
    return;
  }
  ++result.tally.compared;
  if (kind > result.kind) {
    result.kind = kind;
    result.wrong.clear();
  }
  if (kind == result.kind && kind != Kind::kNone) result.wrong.push_back(place);
}

}  // namespace

Comparison CompareResults(const Tensors& expected, const Tensors& actual) {
  if (!absl::c_equal(expected, actual, [](const Tensor& a, const Tensor& b) {
        return a.shape() == b.shape();
      })) {
    return {.kind = Kind::kWrongShape};
  }
  Comparison result;
  for (int output = 0; output < std::ssize(expected); ++output) {
    const Tensor& a = expected[output];
    for (int64_t i = 0; i < a.size(); ++i)
      CompareElements(a.type(), a[i], actual[output][i], {output, i}, result);
  }
  return result;
}

Tensors AllowedForExecution(const Tensors& original,
                            const Tensors& last_stage) {
  Tensors allowed;
  for (size_t output = 0; output < original.size(); ++output) {
    Tensor& tensor = allowed.emplace_back(last_stage[output].Clone());
    for (int64_t i = 0; i < tensor.size(); ++i) {
      tensor[i].marks =
          (tensor[i].marks & ~kWrapped) |
          (original[output][i].marks & (kWrapped | kSpecial | kAnyValue));
    }
  }
  return allowed;
}

}  // namespace misfold
