// The reducer's steps. Each passes smaller graphs to `offer` until that returns
// true, and returns whether it did. Candidates are valid, and have their inputs
// bound where those still fit.

#ifndef MISFOLD_REDUCE_MOVES_H_
#define MISFOLD_REDUCE_MOVES_H_

#include "absl/functional/function_ref.h"
#include "ir/graph.h"

namespace misfold {

using Offer = absl::FunctionRef<bool(Graph)>;
using Move = bool (*)(const Graph&, Offer);

// structure.cc
bool KeepFewerOperations(const Graph& graph, Offer offer);
bool DropCircumstances(const Graph& graph, Offer offer);
bool KeepFewerOutputs(const Graph& graph, Offer offer);
bool InlineBodies(const Graph& graph, Offer offer);
bool BypassNodes(const Graph& graph, Offer offer);
bool ReplaceByLeaves(const Graph& graph, Offer offer);
bool UsePlainerOps(const Graph& graph, Offer offer);

// devices.cc
bool UseFewerDevices(const Graph& graph, Offer offer);
bool PassShardingsOn(const Graph& graph, Offer offer);
bool ShrinkShardings(const Graph& graph, Offer offer);

// bodies.cc
bool KeepOnlyABody(const Graph& graph, Offer offer);
bool ShrinkBodies(const Graph& graph, Offer offer);

// numbers.cc
bool DropRanks(const Graph& graph, Offer offer);
bool ShrinkDimensions(const Graph& graph, Offer offer);
bool NeutralizeFields(const Graph& graph, Offer offer);
bool ShrinkAttributes(const Graph& graph, Offer offer);
bool ShrinkTwoNumbers(const Graph& graph, Offer offer);
bool UseOtherScales(const Graph& graph, Offer offer);
bool UsePlainerTypes(const Graph& graph, Offer offer);
bool ShrinkConstants(const Graph& graph, Offer offer);

// Offers a copy of `graph` if `edit` leaves it valid.
inline bool OfferEdited(const Graph& graph, Offer offer,
                        absl::FunctionRef<bool(Graph&)> edit) {
  Graph candidate = graph;
  return edit(candidate) && offer(std::move(candidate));
}

}  // namespace misfold

#endif  // MISFOLD_REDUCE_MOVES_H_
