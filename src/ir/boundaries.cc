#include "ir/boundaries.h"

#include <limits>

namespace misfold {

Element LowestValue(DType type) {
  return Element::Of(type, type == DType::kPred ? 0 : -HUGE_VAL);
}

Element HighestValue(DType type) { return Element::Of(type, HUGE_VAL); }

Element EdgeValue(DType type, Random& random) {
  // Where an integer type ends that the value may be converted to.
  const int64_t end = int64_t{1} << random.Pick({7, 8, 15, 16, 31, 32});
  if (IsFloat(type)) {
    const FloatFormat& format = FormatOf(type);
    if (random.Percent(8))
      return Element::Real(std::numeric_limits<double>::quiet_NaN());
    const double size = random.Pick(
        {0.0, HUGE_VAL, format.max, format.min_normal, format.min_subnormal,
         2 / format.epsilon, 1 + format.epsilon, 0.5, static_cast<double>(end),
         static_cast<double>(end)});
    return Element::Of(type, random.Percent(50) ? size : -size);
  }
  const WideInt max = MaxInteger(type);
  const WideInt min = MinInteger(type);

  const WideInt value = random.Pick<WideInt>(
      {min, min, min + 1, max, max, max - 1, max / 2 + 1, -1, BitWidth(type),
       BitWidth(type) - 1, end, end + random.Between(-1, 5)});
  return Element::Integer(WrapTo(type, value));
}

Element ConstantValue(DType type, Random& random) {
  const int64_t roll = random.Below(100);
  if (roll < 20) return Element::Of(type, 0);
  if (roll < 35) return Element::Of(type, 1);
  if (roll >= 92) return EdgeValue(type, random);
  const double sign =
      !Contains(kUnsignedTypes, type) && random.Percent(35) ? -1 : 1;
  if (roll < 45)
    return Element::Of(type, -1).bits == 0 ? HighestValue(type)
                                           : Element::Of(type, -1);
  if (roll < 58)
    return Element::Of(type, sign * static_cast<double>(2 << random.Below(4)));
  if (roll < 78 || !IsFloat(type))
    return Element::Of(type, sign * static_cast<double>(random.Between(2, 9)));
  if (roll < 87)
    return Element::Of(type,
                       sign * random.Pick({0.5, 0.25, 1.5, 2.5, 0.1, 0.3}));
  return Element::Of(
      type, std::ldexp(sign, -static_cast<int>(random.Between(
                                 10, ByteWidth(type) == 2 ? 13 : 40))));
}

Tensor DistinctValues(const Shape& shape, Random& random) {
  Tensor tensor(shape);
  const bool has_sign = IsFloat(shape.type) || IsSigned(shape.type);
  const int64_t first = random.Between(1, 5);
  const int64_t period = ByteWidth(shape.type) == 1 ? 120 : 1000;
  for (int64_t i = 0; i < tensor.size(); ++i) {
    const auto size = static_cast<double>(
        shape.type == DType::kPred ? random.Below(2) : first + i % period);
    tensor[i] =
        Element::Of(shape.type, has_sign && random.Percent(35) ? -size : size);
  }
  absl::Span<Element> elements = tensor.mutable_elements();
  random.Shuffle(elements);
  return tensor;
}

}  // namespace misfold
