#include "oracle/losses.h"

#include <map>

#include "value/enclosure.h"

namespace misfold {
namespace {

// Results inherit marks, so this one shows which depend on a marked input. No
// float has it otherwise, unless it comes from an integer that wrapped.
constexpr uint8_t kFromExtremeInput = kWrapped;

// The product of two numbers below this fits the type.
double OrdinaryLimit(DType type) { return type == DType::kF16 ? 250 : 0x1p20; }

bool IsHuge(DType type, const Element& x) {
  return IsFloat(type) && !(std::abs(x.real()) < OrdinaryLimit(type));
}

bool IsExtreme(DType type, const Element& x) {
  return IsHuge(type, x) || (IsFloat(type) && x.real() != 0 &&
                             std::abs(x.real()) * OrdinaryLimit(type) <= 1);
}

bool HasFloat(const Tensors& tensors, decltype(IsHuge) is_such) {
  return absl::c_any_of(tensors, [&](const Tensor& tensor) {
    for (int64_t i = 0; i < tensor.size() && IsFloat(tensor.type()); ++i) {
      if (is_such(tensor.type(), tensor.At(i))) return true;
    }
    return false;
  });
}

Tensors WithExtremesMarked(Tensors inputs) {
  for (Tensor& input : inputs) {
    input = input.Clone();
    for (Element& x : input.mutable_elements())
      x.marks |= IsExtreme(input.type(), x) ? kFromExtremeInput : 0;
  }
  return inputs;
}

bool IsIrregular(DType type, const Element& x) {
  return (x.marks & (kOpen | kSpecial | kNearInfinity)) != 0 ||
         (IsFloat(type) && !std::isfinite(x.real()));
}

// Optimizers may assume that floats stay finite, and extreme inputs break that.
// So does a weight that is not finite: the specification multiplies it by a
// convolution's padding, but a compiler may know that its back end does not.
absl::Status DropThoseOfExtremeInputs(const RewriteResults& results,
                                      std::vector<ElementPlace>& strays) {
  const auto is_irregular = [&](const ElementPlace& place) {
    const Tensor& output = results.actual[place.output];
    return IsIrregular(output.type(), output.At(place.offset));
  };
  if (absl::c_none_of(strays, is_irregular)) return absl::OkStatus();
  EvaluationOptions options = results.options;
  options.padding_marks = kFromExtremeInput;
  MISFOLD_ASSIGN_OR_RETURN(
      const Tensors marked,
      EvaluateWith(results.rewritten, WithExtremesMarked(results.inputs),
                   options));
  const auto has_mark = [](const Tensors& outputs, const ElementPlace& place) {
    return (outputs[place.output].At(place.offset).marks & kFromExtremeInput) !=
           0;
  };
  const bool has_extremes = HasExtremeFloats(results.inputs);
  std::erase_if(strays, [&](const ElementPlace& place) {
    return is_irregular(place) && has_mark(marked, place) &&
           (has_extremes || !has_mark(results.actual, place));
  });
  return absl::OkStatus();
}

// Whether the rewrite brings in a float type that is coarser than `type`.
bool Narrows(const RewriteResults& results, DType type) {
  const TypeSet added = TypesIn(results.rewritten) & ~TypesIn(results.original);
  return absl::c_any_of(
      std::array{DType::kF16, DType::kBF16, DType::kF32}, [&](DType other) {
        return Contains(added, other) &&
               FormatOf(other).precision < FormatOf(type).precision;
      });
}

// How far outside its enclosure an element of one output may lie.
class LossBudget {
 public:
  LossBudget(const RewriteResults& results, int output) {
    const DType type = results.actual[output].type();
    if (!IsFloat(type) || Narrows(results, type)) return;
    Tensors values;
    for (const Tensors& set : results.expected) values.push_back(set[output]);
    share_ = NegligibleError(type);
    scale_ = TypicalSize(values);
  }

  Element Widened(Element x) const {
    if (share_ == 0) return x;
    const double error = share_ * std::max(scale_, std::abs(x.real()));
    x.lo -= error;
    x.hi += error;
    return x;
  }

 private:
  double share_ = 0;
  double scale_ = 0;
};

}  // namespace

bool HasHugeFloats(const Tensors& inputs) { return HasFloat(inputs, IsHuge); }

bool HasExtremeFloats(const Tensors& inputs) {
  return HasFloat(inputs, IsExtreme);
}

double NegligibleError(DType type) {
  const int digits = FormatOf(type).precision;
  return std::ldexp(1, ByteWidth(type) == 2 ? -digits / 2 : -digits * 2 / 3);
}

double TypicalSize(absl::Span<const Tensor> tensors) {
  std::vector<double> sizes;
  for (const Tensor& tensor : tensors) {
    for (int64_t i = 0; i < tensor.size(); ++i) {
      const double size = std::abs(tensor.At(i).number(tensor.type()));
      if (size != 0 && std::isfinite(size)) sizes.push_back(size);
    }
  }
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  absl::c_nth_element(sizes, middle);
  return *middle;
}

absl::Status JudgeStrays(const RewriteResults& results,
                         Comparison& comparison) {
  std::vector<ElementPlace> strays = std::move(comparison.strays);
  comparison.suspicious = true;
  MISFOLD_RETURN_IF_ERROR(DropThoseOfExtremeInputs(results, strays));
  if (strays.empty()) return absl::OkStatus();
  EvaluationOptions options = results.options;
  options.rounds_again = true;
  MISFOLD_ASSIGN_OR_RETURN(
      const Tensors allowed,
      EvaluateWith(results.original, results.inputs, options));
  std::map<int, LossBudget> budgets;
  const auto is_allowed = [&](const Tensors& outputs, ElementPlace place) {
    const DType type = allowed[place.output].type();
    const Element x = allowed[place.output].At(place.offset);
    if ((x.marks & kSpecial) != 0) return true;
    // Rounding again may tip a choice, but that explains no certain NaN.
    if ((x.marks & (kOpen | kAnyValue)) != 0) {
      const Element y = outputs[place.output].At(place.offset);
      return y.open() || std::isfinite(y.number(type));
    }
    const LossBudget& budget =
        budgets.try_emplace(place.output, results, place.output).first->second;
    return !Disjoint(type, budget.Widened(x),
                     PlainNumber(type, outputs[place.output].At(place.offset)));
  };
  std::erase_if(strays, [&](ElementPlace place) {
    return is_allowed(results.actual, place);
  });
  if (strays.empty()) return absl::OkStatus();
  const absl::StatusOr<Tensors> precise =
      EvaluateWith(results.rewritten, results.inputs,
                   {.budget = options.budget, .numerics = Numerics::kDoubles});
  comparison.is_loss =
      precise.ok() && absl::c_all_of(strays, [&](ElementPlace place) {
        return is_allowed(*precise, place);
      });
  comparison.kind = Kind::kWrongValue;
  comparison.wrong = std::move(strays);
  return absl::OkStatus();
}

}  // namespace misfold
