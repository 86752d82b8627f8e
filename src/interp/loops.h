// Whether a graph's loops end soon. One that does not would hang a target
// through no fault of the target's.

#ifndef MISFOLD_INTERP_LOOPS_H_
#define MISFOLD_INTERP_LOOPS_H_

#include "ir/graph.h"

namespace misfold {

// True at once for a graph without control flow.
bool EndsSoonOn(const Graph& graph, const Tensors& inputs);

// The same for any inputs, as far as a few extreme ones tell.
bool EndsSoon(const Graph& graph);

}  // namespace misfold

#endif  // MISFOLD_INTERP_LOOPS_H_
