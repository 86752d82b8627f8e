#include "value/random_rounding.h"

#include "support/random.h"
#include "value/planes.h"

namespace misfold {
namespace {

// In units of epsilon. One rounding errs by at most a half; kernels that
// approximate a function err by a few.
double Amplitude(DType type) { return ByteWidth(type) == 2 ? 1 : 4; }

// Whether `number` is probably exact, and not the result of rounding: it is a
// small integer, or needs at most half of the type's significand bits.
bool IsRoundNumber(const FloatFormat& format, double number) {
  const int digits =
      53 - std::countr_zero(std::bit_cast<uint64_t>(number) | 1ULL << 52);
  return digits <= format.precision / 2 ||
         (digits < format.precision - 2 && number == std::trunc(number));
}

template <typename Move>
Tensor MovedAndRounded(Tensor value, Move move) {
  const DType type = value.type();
  if (!value.can_be_overwritten())
    value = *MapPlanes(PlaneFunction::kCopy, value.shape(), value, value);
  auto* numbers = reinterpret_cast<double*>(value.packed()->data());
  for (double& number : absl::MakeSpan(numbers, value.size()))
    number = RoundTo(type, move(number));
  return value;
}

}  // namespace

Tensor RoundToNearest(Tensor value, Rounding rounding) {
  if (rounding == Rounding::kNone || !IsFloat(value.type())) return value;
  return MovedAndRounded(std::move(value),
                         [](double number) { return number; });
}

RandomRounding::RandomRounding(int run)
    : state_(Mix(1, run / 2)), sign_(run % 2 == 0 ? 1 : -1) {}

double RandomRounding::NextUniform() {
  state_ = state_ * 6364136223846793005ULL + kGoldenRatio;
  const double uniform = static_cast<int32_t>(state_ >> 32) * 0x1p-32;
  return sign_ * (uniform + std::copysign(0.5, uniform));
}

Tensor RandomRounding::Round(Tensor value, Rounding rounding) {
  const DType type = value.type();
  if (rounding == Rounding::kNone || !IsFloat(type)) return value;
  const FloatFormat& format = FormatOf(type);
  const double amplitude = Amplitude(type) * format.epsilon;
  return MovedAndRounded(std::move(value), [&](double number) {
    const double moved = number * (1 + amplitude * NextUniform());
    // A mask's lowest number must not become an infinity.
    const bool stays =
        std::abs(moved) > format.max ||
        (rounding == Rounding::kUnlessExact && IsRoundNumber(format, number));
    return stays ? number : moved;
  });
}

Element RandomRounding::Sample(DType type, const Element& x) {
  const double uniform = NextUniform();
  if ((x.marks & kInexact) == 0 || x.open()) return x;
  const double number = x.lo + (x.hi - x.lo) * (uniform + 1) / 2;
  return Element::Of(type, IsFloat(type) ? number : std::round(number))
      .With(x.inherited());
}

}  // namespace misfold
