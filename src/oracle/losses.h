// A rewritten graph earns no slack by its own choices. A trip through f16, or
// (x + 1e10) - 1e10, widens its enclosures until they overlap the original's,
// and an overflow leaves it none. So its plain IEEE result is judged too, by
// what the original alone allows.

#ifndef MISFOLD_ORACLE_LOSSES_H_
#define MISFOLD_ORACLE_LOSSES_H_

#include "interp/interpreter.h"
#include "oracle/compare.h"

namespace misfold {

// Whether an input has a float that is not finite, or so large that ordinary
// arithmetic on it may overflow.
bool HasHugeFloats(const Tensors& inputs);
// The same, or a float whose reciprocal is that large.
bool HasExtremeFloats(const Tensors& inputs);

// The relative error that is too small to count as lost precision: about the
// last third of the digits of a float, or the last half of a 16-bit one.
double NegligibleError(DType type);

// The median magnitude of the finite numbers other than zero, or 0.
double TypicalSize(absl::Span<const Tensor> tensors);

struct RewriteResults {
  const Graph& original;
  const Graph& rewritten;
  const Tensors& inputs;
  // The original's results on all sets of inputs. They give each output's
  // scale.
  absl::Span<const Tensors> expected;
  // The rewritten graph's results on `inputs`.
  const Tensors& actual;
  const EvaluationOptions& options;
};

// Makes the comparison a `wrong-value` if one of its strays has no cause in the
// original or its inputs.
absl::Status JudgeStrays(const RewriteResults& results, Comparison& comparison);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_LOSSES_H_
