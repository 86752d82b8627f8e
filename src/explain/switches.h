// Blame inside execution, where no graph shows what went wrong.

#ifndef MISFOLD_EXPLAIN_SWITCHES_H_
#define MISFOLD_EXPLAIN_SWITCHES_H_

#include "check/check.h"

namespace misfold {

// If the target lists what can be switched off in an execution, the first part
// without which the graph is right becomes the verdict's pass. Ids ignore it.
absl::Status BlameInsideExecution(Target& target, const Graph& graph,
                                  Options options, Outcome& outcome);

}  // namespace misfold

#endif  // MISFOLD_EXPLAIN_SWITCHES_H_
