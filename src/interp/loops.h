// Whether a graph's loops end soon. One that does not would hang a target
// through no fault of the target's.

#ifndef MISFOLD_INTERP_LOOPS_H_
#define MISFOLD_INTERP_LOOPS_H_

#include "ir/graph.h"

namespace misfold {

// Enough for a counter of 8 bits to go round.
inline constexpr int64_t kFewTrips = 300;

// The payload that marks the error for exceeding Budget::loop_trips.
inline constexpr absl::string_view kTooManyTrips = "misfold/too-many-trips";

// True at once for a graph without control flow.
bool EndsSoonOn(const Graph& graph, const Tensors& inputs,
                int64_t most_trips = kFewTrips);

// The same for any inputs, as far as a few extreme ones tell.
bool EndsSoon(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_INTERP_LOOPS_H_
