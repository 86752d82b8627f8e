// Tries harder to reach a verdict: with other inputs, and then with an
// estimate.

#ifndef MISFOLD_CHECK_THOROUGH_H_
#define MISFOLD_CHECK_THOROUGH_H_

#include "check/own_inputs.h"
#include "oracle/verdict.h"

namespace misfold {

// Like Judge. If `inputs` leave the graph undecided, or show only an `overflow`
// or a `float-special`, it tries ordinary inputs too.
Verdict JudgeByEnclosures(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs);

// The same, but falls back to an estimate if the enclosures are too wide.
Verdict JudgeWithoutPlace(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs);

// For a wrong value in a large graph, adds the op at which the difference
// starts to the verdict's message.
void NamePlace(const Graph& graph, const Answer& answer, Verdict& verdict);

// JudgeWithoutPlace, and then NamePlace.
Verdict JudgeThoroughly(const Graph& graph, const Answer& answer,
                        absl::Span<const Tensors> inputs);

}  // namespace misfold

#endif  // MISFOLD_CHECK_THOROUGH_H_
