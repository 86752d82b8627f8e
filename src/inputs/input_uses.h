// Infers how a graph uses each input, such as for indices or as a mask, and
// generates values that are valid for that use.

#ifndef MISFOLD_INPUTS_INPUT_USES_H_
#define MISFOLD_INPUTS_INPUT_USES_H_

#include <vector>

#include "ir/graph.h"
#include "support/random.h"

namespace misfold {

// Both ends are included.
struct NumberRange {
  double low = 0;
  double high = 0;
};

struct InputUse {
  // If an input has two uses, the later one in this list wins.
  enum Kind {
    kUnknown,
    kPositive,  // A scale, a divisor, or the operand of a root or logarithm.
    kMask,
    kLength,  // It is compared with the positions along an axis.
    kIndex,
  };

  Kind kind = kUnknown;
  NumberRange range;
};

// One for each input, tuples flattened. Uses within bodies are not seen.
std::vector<InputUse> InferInputUses(const Graph& graph);

// Evenly spread numbers; whole ones, unless the type is a float.
Tensor NumbersInRange(const Shape& shape, NumberRange range, Random& random);

// `use` must be known. Each row of a mask is ones and then zeros, as a
// tokenizer pads it.
Tensor NumbersForUse(const Shape& shape, const InputUse& use, Random& random);

}  // namespace misfold

#endif  // MISFOLD_INPUTS_INPUT_USES_H_
