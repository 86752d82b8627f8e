// For evaluation without enclosures: keeps each intermediate value packed
// (value/tensor.h).

#ifndef MISFOLD_INTERP_BARE_NUMBERS_H_
#define MISFOLD_INTERP_BARE_NUMBERS_H_

#include "ir/op.h"

namespace misfold {

class BareNumbers {
 public:
  BareNumbers(Numerics numerics, int run) : numerics_(numerics), random_(run) {}

  // Converts an op's result to the form that the next op takes, and rounds it
  // as was asked for. An array with an unspecified or wrapped
  // element stays unpacked, since packing would lose those marks.
  Tensor Settle(Tensor value, Rounding rounding);

 private:
  Numerics numerics_;
  RandomRounding random_;
};

}  // namespace misfold

#endif  // MISFOLD_INTERP_BARE_NUMBERS_H_
