// A graph that was seen to fail, with what showed it.

#ifndef MISFOLD_REDUCE_SPECIMEN_H_
#define MISFOLD_REDUCE_SPECIMEN_H_

#include <optional>

#include "check/check.h"

namespace misfold {

struct Specimen {
  Symptom symptom() const { return Symptom::Of(outcome.verdict); }

  // Its parameters hold the inputs that show the failure (ir/edit.h).
  Graph graph;
  Options options;
  Outcome outcome;
};

// Whether a target is given the graph's file, since the graph has no edit.
bool IsAsRead(const Graph& graph);

// Checks a graph on `inputs`, and binds those that the verdict is about. A
// graph that is as it was read keeps its bound inputs, which may decide shapes.
absl::StatusOr<Specimen> Examine(Target& target, const Graph& graph,
                                 Options options,
                                 const std::vector<Tensors>& inputs,
                                 const std::string& last_stage = "");

// The same on its bound inputs, and some more in case those no longer tell.
absl::StatusOr<Specimen> Examine(Target& target, const Graph& graph,
                                 Options options,
                                 const std::string& last_stage = "");

// The last graph before the stage or pass that failed; null for the case
// itself.
const Graph* GraphBeforeFault(const Outcome& outcome);
// What that stage or pass made; for outputs, the graph that they came from.
const Graph* GraphAfterFault(const Outcome& outcome);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_SPECIMEN_H_
