// Kept for programs written against release 0.1. Use oracle/estimate.h.

#ifndef MISFOLD_RETIRED_STEPWISE_H_
#define MISFOLD_RETIRED_STEPWISE_H_

#include <optional>
#include <string>

#include "ir/graph.h"
#include "oracle/compare.h"
#include "value/limits.h"

namespace misfold {

struct StepwiseComparison {
  Comparison comparison;
  Tensors expected;
  Tensors actual;
  // The tensor from which on the graphs differ.
  std::string place;
};

// Whether the graphs share the name of a tensor that is no output.
bool ShareInnerTensors(const Graph& original, const Graph& rewritten);

absl::StatusOr<StepwiseComparison> CompareStepwise(const Graph& original,
                                                   const Graph& rewritten,
                                                   const Tensors& inputs,
                                                   const Budget& budget);

}  // namespace misfold

#endif  // MISFOLD_RETIRED_STEPWISE_H_
