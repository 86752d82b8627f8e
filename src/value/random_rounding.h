// Random rounding, as in Monte Carlo arithmetic: perturbs each result by
// somewhat more than hardware rounding does. The spread between such runs shows
// how sensitive each element is to rounding.

#ifndef MISFOLD_VALUE_RANDOM_ROUNDING_H_
#define MISFOLD_VALUE_RANDOM_ROUNDING_H_

#include "value/tensor.h"

namespace misfold {

// Which results of an op are perturbed.
enum class Rounding {
  kNone,         // It only moves or picks numbers.
  kUnlessExact,  // Sums and products, which are exact on round numbers.
  kAlways,       // Quotients and library functions.
};

// `value` is packed, with floats as doubles. Rounds those to their own type.
Tensor RoundToNearest(Tensor value, Rounding rounding);

class RandomRounding {
 public:
  // Runs 2n and 2n + 1 round each number in opposite directions, so that one of
  // them crosses any nearby discontinuity, such as a step of floor.
  explicit RandomRounding(int run);

  // `value` is packed, with floats as doubles.
  Tensor Round(Tensor value, Rounding rounding);
  // A number near one end of the enclosure of `x`.
  Element Sample(DType type, const Element& x);

 private:
  // In [-1, -0.5] or [0.5, 1].
  double NextUniform();

  uint64_t state_;
  double sign_;
};

}  // namespace misfold

#endif  // MISFOLD_VALUE_RANDOM_ROUNDING_H_
