// Compares graphs that are too deep for enclosures to reach their outputs.
// Where both have a tensor of one name and it agrees, both go on from the same
// plain values.

#ifndef MISFOLD_ORACLE_STEPWISE_H_
#define MISFOLD_ORACLE_STEPWISE_H_

#include <optional>
#include <string>

#include "ir/graph.h"
#include "oracle/compare.h"
#include "value/limits.h"

namespace misfold {

struct StepwiseComparison {
  // Its tally counts the shared tensors and the outputs.
  Comparison comparison;
  Tensors expected;
  Tensors actual;
  // The shared tensor from which on the graphs differ, and how.
  std::string place;
};

// Whether the graphs share the name of a tensor that is no output.
bool ShareInnerTensors(const Graph& original, const Graph& rewritten);

absl::StatusOr<StepwiseComparison> CompareStepwise(const Graph& original,
                                                   const Graph& rewritten,
                                                   const Tensors& inputs,
                                                   const Budget& budget);

}  // namespace misfold

#endif  // MISFOLD_ORACLE_STEPWISE_H_
