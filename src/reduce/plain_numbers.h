// Puts plain numbers into the inputs and the weights of a reduced case.

#ifndef MISFOLD_REDUCE_PLAIN_NUMBERS_H_
#define MISFOLD_REDUCE_PLAIN_NUMBERS_H_

#include "reduce/best_case.h"

namespace misfold {

// Uses the inputs 1, 2, 3, ... if they show the failure. Otherwise makes each
// element as small as it can be.
void ShrinkInputs(BestCase& best);
// A finding is meant to be shown to others.
void MakeUpWeights(BestCase& best);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_PLAIN_NUMBERS_H_
