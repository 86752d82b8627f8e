// Gets a verdict where the first inputs, or enclosures, give none.

#ifndef MISFOLD_CHECK_THOROUGH_H_
#define MISFOLD_CHECK_THOROUGH_H_

#include "oracle/verdict.h"

namespace misfold {

// As Judge, but tries ordinary inputs too where these leave the graph
// undecided, or show a difference only through a NaN, an infinity or a wrap.
Verdict JudgeByEnclosures(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs);

// The same, and an estimate where the enclosures are too wide.
Verdict JudgeWithoutPlace(const Graph& graph, const Answer& answer,
                          absl::Span<const Tensors> inputs);

// For a wrong value in a large graph, the message gets the op where it begins.
void NamePlace(const Graph& graph, const Answer& answer, Verdict& verdict);

// Both of these.
Verdict JudgeThoroughly(const Graph& graph, const Answer& answer,
                        absl::Span<const Tensors> inputs);

// The inputs that a command makes for a graph that came with none. They suit
// their use (gen/input_uses.h).
absl::StatusOr<std::vector<Tensors>> OwnInputs(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_CHECK_THOROUGH_H_
