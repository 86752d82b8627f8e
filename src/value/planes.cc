#include "value/planes.h"

#include <Eigen/Core>
#include <cstring>

namespace misfold {
namespace {

// Small enough for three blocks of doubles to stay in the first-level cache.
constexpr int64_t kPlaneBlock = 1024;

using Plane = Eigen::Map<Eigen::ArrayXd>;

template <typename T>
void LoadAs(const char* data, int64_t start, int64_t count, double* numbers) {
  for (int64_t i = 0; i < count; ++i) {
    T number;
    std::memcpy(&number, data + (start + i) * sizeof(T), sizeof(T));
    numbers[i] = number;
  }
}

template <typename T>
void StoreAs(const double* numbers, int64_t start, int64_t count, char* data) {
  for (int64_t i = 0; i < count; ++i) {
    const auto number = static_cast<T>(numbers[i]);
    std::memcpy(data + (start + i) * sizeof(T), &number, sizeof(T));
  }
}

// Replaces `a` by function(a, b).
void ApplyToBlock(PlaneFunction function, Plane a, const Plane& b) {
  switch (function) {
    case PlaneFunction::kNone:
    case PlaneFunction::kCopy:
      break;
    case PlaneFunction::kAdd:
      a += b;
      break;
    case PlaneFunction::kSubtract:
      a -= b;
      break;
    case PlaneFunction::kMultiply:
      a *= b;
      break;
    case PlaneFunction::kMaximum:
      a = (a > b || a != a).select(a, b);
      break;
    case PlaneFunction::kMinimum:
      a = (a < b || a != a).select(a, b);
      break;
    case PlaneFunction::kNegate:
      a = -a;
      break;
    case PlaneFunction::kAbs:
      a = a.abs();
      break;
    case PlaneFunction::kRoundHalfEven:
      a = a.rint();
      break;
    case PlaneFunction::kDivide:
      a /= b;
      break;
    case PlaneFunction::kPower:
      a = a.binaryExpr(b, [](double x, double y) {
        return y == 2 ? x * x : std::pow(x, y);
      });
      break;
    case PlaneFunction::kSqrt:
      a = a.sqrt();
      break;
    case PlaneFunction::kRsqrt:
      a = a.sqrt().inverse();
      break;
    case PlaneFunction::kExp:
      // Eigen's own exp gives no exact zero for -inf.
      a = a.unaryExpr([](double x) { return std::exp(x); });
      break;
    case PlaneFunction::kLog:
      a = a.log();
      break;
    case PlaneFunction::kLogistic:
      a = a.unaryExpr([](double x) { return 1 / (1 + std::exp(-x)); });
      break;
    case PlaneFunction::kTanh:
      a = a.tanh();
      break;
    case PlaneFunction::kErf:
      a = a.unaryExpr([](double x) { return std::erf(x); });
      break;
  }
}

}  // namespace

bool FitsDoubles(const Tensor& tensor) {
  return tensor.is_packed() &&
         (IsFloat(tensor.type()) || ByteWidth(tensor.type()) < 8);
}

void LoadDoubles(const Tensor& tensor, int64_t start, int64_t count,
                 double* numbers) {
  const char* data = tensor.packed()->data();
  switch (tensor.packed()->type()) {
    case DType::kF64:
      return LoadAs<double>(data, start, count, numbers);
    case DType::kF32:
      return LoadAs<float>(data, start, count, numbers);
    case DType::kS32:
      return LoadAs<int32_t>(data, start, count, numbers);
    case DType::kS8:
      return LoadAs<int8_t>(data, start, count, numbers);
    case DType::kU8:
      return LoadAs<uint8_t>(data, start, count, numbers);
    default:
      for (int64_t i = 0; i < count; ++i)
        numbers[i] = tensor.At(start + i).number(tensor.type());
  }
}

bool StoreDoubles(const double* numbers, int64_t start, int64_t count,
                  Tensor& tensor) {
  const DType type = tensor.packed()->type();
  if (!IsFloat(type)) {
    const auto lowest = static_cast<double>(MinInteger(type));
    const auto highest =
        std::min(static_cast<double>(MaxInteger(type)), 0x1p52);
    if (!std::all_of(numbers, numbers + count, [=](double number) {
          return number >= lowest && number <= highest && number >= -0x1p52;
        }))
      return false;
  }
  char* data = tensor.packed()->data();
  if (type == DType::kF64) {
    StoreAs<double>(numbers, start, count, data);
  } else if (type == DType::kS32) {
    StoreAs<int32_t>(numbers, start, count, data);
  } else {
    for (int64_t i = 0; i < count; ++i)
      tensor.Set(start + i, Element::Of(type, numbers[i]));
  }
  return true;
}

Tensor ForDoubles(const Shape& shape) {
  return Tensor::Packed(shape, IsFloat(shape.type) ? DType::kF64 : shape.type);
}

std::optional<Tensor> MapPlanes(PlaneFunction function, const Shape& result,
                                const Tensor& a, const Tensor& b,
                                const Tensor* spare) {
  if (function == PlaneFunction::kNone || !FitsDoubles(a) || !FitsDoubles(b) ||
      (!IsFloat(a.type()) && function > PlaneFunction::kAbs))
    return std::nullopt;
  Tensor mapped = spare != nullptr ? *spare : ForDoubles(result);
  std::array<double, kPlaneBlock> first;
  std::array<double, kPlaneBlock> second;
  for (int64_t start = 0; start < a.size(); start += kPlaneBlock) {
    const int64_t count = std::min(kPlaneBlock, a.size() - start);
    LoadDoubles(a, start, count, first.data());
    if (&a != &b) LoadDoubles(b, start, count, second.data());
    ApplyToBlock(function, Plane(first.data(), count),
                 Plane(&a == &b ? first.data() : second.data(), count));
    if (!StoreDoubles(first.data(), start, count, mapped)) return std::nullopt;
  }
  return mapped;
}

}  // namespace misfold
