// Arithmetic on whole packed arrays ("planes"), without enclosures. Estimates
// use it for graphs that are too deep for enclosures (docs/verdicts.md).

#ifndef MISFOLD_VALUE_PLANES_H_
#define MISFOLD_VALUE_PLANES_H_

#include <optional>

#include "value/tensor.h"

namespace misfold {

// What an evaluation computes with.
enum class Numerics {
  kEnclosures,
  // Bare numbers, with every float an f64.
  kDoubles,
  // Bare numbers in the graph's own types, rounded at random.
  kRandomRounding,
  // Bare numbers in the graph's own types, rounded to the nearest as in IEEE.
  kNearest,
};

// The elementwise functions that have a form for whole arrays.
enum class PlaneFunction {
  kNone,
  // These also take integers.
  kCopy,
  kAdd,
  kSubtract,
  kMultiply,
  kMaximum,
  kMinimum,
  kNegate,
  kAbs,
  // These take floats alone.
  kRoundHalfEven,
  kDivide,
  kPower,
  kSqrt,
  kRsqrt,
  kExp,
  kLog,
  kLogistic,
  kTanh,
  kErf,
};

// Whether `tensor` is packed, and a double holds each number of its type.
bool FitsDoubles(const Tensor& tensor);

// Reads `count` numbers of a packed tensor from offset `start` on.
void LoadDoubles(const Tensor& tensor, int64_t start, int64_t count,
                 double* numbers);
// Writes them. False if a number is beyond the tensor's integer type.
bool StoreDoubles(const double* numbers, int64_t start, int64_t count,
                  Tensor& tensor);
// A packed tensor to store results in: floats are kept as doubles.
Tensor ForDoubles(const Shape& shape);

// `function` of each element of `a` and `b`; a unary one ignores `b`. Nothing
// if the operands are not in a suitable packed form, or an integer overflows.
// The caller then uses the scalar ops. The result may be written over `spare`.
std::optional<Tensor> MapPlanes(PlaneFunction function, const Shape& result,
                                const Tensor& a, const Tensor& b,
                                const Tensor* spare = nullptr);

// One step of a reduction by add, multiply, maximum or minimum.
inline double CombineNumbers(PlaneFunction function, double a, double b) {
  if (function == PlaneFunction::kAdd) return a + b;
  if (function == PlaneFunction::kMultiply) return a * b;
  return std::isnan(a) || (a > b) == (function == PlaneFunction::kMaximum)
             ? (std::isnan(b) ? b : a)
             : b;
}

}  // namespace misfold

#endif  // MISFOLD_VALUE_PLANES_H_
