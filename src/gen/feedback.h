// What an optimizer did, seen from its result alone: no instrumentation is
// needed.

#ifndef MISFOLD_GEN_FEEDBACK_H_
#define MISFOLD_GEN_FEEDBACK_H_

#include "absl/container/inlined_vector.h"
#include "ir/graph.h"

namespace misfold {

struct Feature {
  // The ops that were rewritten.
  uint64_t site;
  // And how.
  uint64_t rewrite;
  // Whether two ops merged. Those rewrites have the most conditions to get
  // wrong.
  bool merges;
};
using Features = absl::InlinedVector<Feature, 4>;

// One hash for each kind of rewrite that leads from `before` to `after`: which
// op went, together with which producer, and which ops came. Empty where so
// much changed that this cannot be told.
Features RewriteFeatures(const Graph& before, const Graph& after);

}  // namespace misfold

#endif  // MISFOLD_GEN_FEEDBACK_H_
