// Keeps the values of an evaluation without enclosures in their packed form.

#ifndef MISFOLD_INTERP_BARE_NUMBERS_H_
#define MISFOLD_INTERP_BARE_NUMBERS_H_

#include "ir/op.h"

namespace misfold {

class BareNumbers {
 public:
  BareNumbers(Numerics numerics, int run)
      : is_random_(numerics == Numerics::kRandomRounding), random_(run) {}

  // What an op gave, as the next op takes it. Only an array with an unspecified
  // or wrapped element is left unpacked, since those marks must pass on.
  Tensor Settle(const Tensor& value, Rounding rounding);

 private:
  bool is_random_;
  RandomRounding random_;
};

}  // namespace misfold

#endif  // MISFOLD_INTERP_BARE_NUMBERS_H_
