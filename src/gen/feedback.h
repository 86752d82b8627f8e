// What an optimizer did, seen from its result alone: no instrumentation is
// needed.

#ifndef MISFOLD_GEN_FEEDBACK_H_
#define MISFOLD_GEN_FEEDBACK_H_

#include "absl/container/inlined_vector.h"
#include "ir/graph.h"

namespace misfold {

using Features = absl::InlinedVector<uint64_t, 4>;

// One hash for each kind of rewrite that leads from `before` to `after`: which
// op went, together with which producer, and which ops came. Empty where so
// much changed that this cannot be told.
Features RewriteFeatures(const Graph& before, const Graph& after);

}  // namespace misfold

#endif  // MISFOLD_GEN_FEEDBACK_H_
