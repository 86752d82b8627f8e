#include "interp/bare_numbers.h"

namespace misfold {

Tensor BareNumbers::Settle(Tensor value, Rounding rounding) {
  if (value.shape().is_tuple()) {
    std::vector<Tensor> parts;
    parts.reserve(value.parts().size());
    for (const Tensor& part : value.parts())
      parts.push_back(Settle(part, rounding));
    return Tensor::Tuple(std::move(parts));
  }
  const bool is_random = numerics_ == Numerics::kRandomRounding;
  if (value.is_packed()) {
    if (numerics_ == Numerics::kNearest)
      return RoundToNearest(std::move(value), rounding);
    return is_random ? random_.Round(std::move(value), rounding) : value;
  }
  constexpr uint8_t kKept = kAnyValue | kWrapped;
  const DType type = value.type();
  Tensor bare = (value.Marks() & kKept) == 0
                    ? Tensor::Packed(value.shape(), type)
                    : Tensor(value.shape());
  for (int64_t i = 0; i < value.size(); ++i) {
    const Element x = is_random ? random_.Sample(type, value[i]) : value[i];
    bare.Set(
        i, (IsFloat(type) ? Element::Real(x.real()) : Element::Integer(x.bits))
               .With(x.marks & kKept));
  }
  return bare;
}

}  // namespace misfold
