#include "oracle/noise.h"

#include "absl/algorithm/container.h"
#include "oracle/losses.h"

namespace misfold {
namespace {

// Zero for equal infinities and for two NaNs, and infinite for one of them.
double Distance(DType type, const Element& a, const Element& b) {
  if (!IsFloat(type)) {
    const WideInt difference = a.integer(type) - b.integer(type);
    return std::abs(static_cast<double>(difference));
  }
  if (a.real() == b.real() || (std::isnan(a.real()) && std::isnan(b.real())))
    return 0;
  const double distance = std::abs(a.real() - b.real());
  return std::isnan(distance) ? HUGE_VAL : distance;
}

double RootMeanSquare(const Tensor& tensor) {
  double squares = 0;
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const double number = tensor.At(i).number(tensor.type());
    if (std::isfinite(number * number)) squares += number * number;
  }
  return std::sqrt(squares / std::max(static_cast<double>(tensor.size()), 1.0));
}

class OutputJudge {
 public:
  OutputJudge(const Tensor& expected, const std::vector<double>& deviations,
              double graph_scale, Noise::Slack slack)
      : type_(expected.type()),
        rounds_again_(slack == Noise::Slack::kRoundingAgain),
        typical_size_(RootMeanSquare(expected)),
        graph_scale_(graph_scale),
        median_size_(rounds_again_ ? TypicalSize({&expected, 1}) : 0) {
    for (double deviation : deviations) {
      if (std::isfinite(deviation)) largest_ = std::max(largest_, deviation);
    }
  }

  void Compare(const Element& expected, const Element& actual, double deviation,
               ElementPlace place, Comparison& result) const {
    if ((expected.marks & kAnyValue) != 0)
      return result.Add(place, ElementFate::kUnspecified);
    const double size = std::abs(expected.number(type_));
    const double bound = Bound(size, deviation);
    const bool became_unspecified = (actual.marks & kUnspecified) != 0;
    if (std::isfinite(deviation) &&
        (became_unspecified || Distance(type_, expected, actual) > bound)) {
      const Kind kind =
          std::isfinite(size) ? Kind::kWrongValue : Kind::kFloatSpecial;
      return result.Add(
          place, ElementFate::kCompared,
          (expected.marks & kWrapped) != 0 ? Kind::kOverflow : kind);
    }
    const bool says_nothing =
        !std::isfinite(deviation) ||
        (deviation > 0 &&
         ((bound > std::max(size, typical_size_) && !IsZero(size, bound)) ||
          type_ == DType::kPred));
    result.Add(place,
               says_nothing ? ElementFate::kUndecided : ElementFate::kCompared);
  }

 private:
  // Whether the element is zero but for rounding, as a sum of centred numbers
  // is. Its noise is then all that it has, and yet tells it from any number
  // that matters in this graph.
  bool IsZero(double size, double bound) const {
    return IsFloat(type_) &&
           bound <= 4 * NegligibleError(type_) * graph_scale_ &&
           (type_ == DType::kF64 || size <= 0x1p-10 * bound);
  }

  double Bound(double size, double deviation) const {
    const double noise = NoiseBound(size, deviation);
    if (!rounds_again_ || !IsFloat(type_) || !std::isfinite(size)) return noise;
    return 2 * noise + NegligibleError(type_) * std::max(size, median_size_);
  }

  // A few runs may by chance leave one element where it was, so the noisiest
  // element of the output sets a floor for all.
  double NoiseBound(double size, double deviation) const {
    if (!IsFloat(type_))
      return deviation > 0
                 ? 2 * deviation
                 : (type_ == DType::kPred ? 0 : std::min(largest_, 1.0));
    const FloatFormat& format = FormatOf(type_);
    return std::max(4 * deviation, 2 * largest_) + format.min_normal +
           (std::isfinite(size) ? 2 * format.epsilon * size : 0);
  }

  DType type_;
  bool rounds_again_;
  double typical_size_;
  double graph_scale_;
  double median_size_;
  double largest_ = 0;
};

}  // namespace

Noise::Noise(const Tensors& outputs, const Tensors& inputs) {
  for (const Tensor& output : outputs) deviations_.emplace_back(output.size());
  deviations_of_original_ = deviations_;
  for (const Tensors* tensors : {&outputs, &inputs}) {
    for (const Tensor& tensor : *tensors) {
      // A mask's large numbers say nothing of the others.
      constexpr double kLarge = 1000;
      const double size =
          IsFloat(tensor.type()) ? TypicalSize({&tensor, 1}) : 0;
      if (size < kLarge) scale_ = std::max(scale_, size);
    }
  }
}

void Noise::Measure(Source source, const Tensors& precise,
                    const Tensors& rounded) {
  for (size_t k = 0; k < deviations_.size(); ++k) {
    for (int64_t i = 0; i < precise[k].size(); ++i) {
      const Element x = precise[k].At(i);
      const Element y = rounded[k].At(i);
      // Rounding decides whether it is specified.
      const bool is_in_doubt = ((x.marks ^ y.marks) & kAnyValue) != 0;
      const double deviation =
          is_in_doubt ? HUGE_VAL : Distance(precise[k].type(), x, y);
      deviations_[k][i] = std::max(deviations_[k][i], deviation);
      double& own = deviations_of_original_[k][i];
      if (source == Source::kOriginal) own = std::max(own, deviation);
    }
  }
}

Comparison Noise::Compare(const Tensors& expected, const Tensors& actual,
                          Slack slack) const {
  const auto& deviations =
      slack == Slack::kAllNoise ? deviations_ : deviations_of_original_;
  if (!SameShapes(expected, actual)) return {.kind = Kind::kWrongShape};
  Comparison result;
  for (int k = 0; k < std::ssize(expected); ++k) {
    const OutputJudge judge(expected[k], deviations[k], scale_, slack);
    for (int64_t i = 0; i < expected[k].size(); ++i)
      judge.Compare(expected[k].At(i), actual[k].At(i), deviations[k][i],
                    {k, i}, result);
  }
  return result;
}

}  // namespace misfold
