// Shrinks a specimen while it keeps its symptom.

#ifndef MISFOLD_REDUCE_REDUCER_H_
#define MISFOLD_REDUCE_REDUCER_H_

#include <functional>

#include "reduce/specimen.h"

namespace misfold {

struct ReduceHooks {
  // Called with each smaller specimen.
  std::function<absl::Status(const Specimen&)> improved;
  // Called with the first candidate of each other symptom that fails a run.
  std::function<void(const Specimen&)> met_other;
  // When it returns true, reduction ends with the best so far.
  std::function<bool()> should_stop;
  // If set, a candidate must pass this too, beside keeping the symptom.
  std::function<absl::StatusOr<bool>(const Specimen&)> keeps_defect;
};

enum class Depth {
  // Only options and whole operations go.
  kCoarse,
  // Down to canonical form, with the fewest options.
  kFull,
  // Also takes any option that lets more go. Two routes to one defect meet
  // there, so identity is taken from it.
  kEssence,
};

absl::StatusOr<Specimen> Reduce(Target& target, Specimen specimen, Depth depth,
                                const ReduceHooks& hooks = {});

}  // namespace misfold

#endif  // MISFOLD_REDUCE_REDUCER_H_
