// What a graph takes its inputs for, and values that suit that.

#ifndef MISFOLD_GEN_INPUT_USES_H_
#define MISFOLD_GEN_INPUT_USES_H_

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
  // Of two uses of one input, the later in this list counts.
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

#endif  // MISFOLD_GEN_INPUT_USES_H_
