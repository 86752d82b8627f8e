// What an optimizer did, seen from its result alone: no instrumentation is
// needed.

#ifndef MISFOLD_GEN_FEEDBACK_H_
#define MISFOLD_GEN_FEEDBACK_H_

#include <optional>
#include <string>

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

// The kind of rewrite that leads from `before` to `after`: which op went,
// together with which producers, and which ops came. Nothing where so much
// changed that this cannot be told.
std::optional<Feature> RewriteFeature(const Graph& before, const Graph& after);

// The ops that went and came, as "pad, reduce-window => reduce-window".
std::string DescribeRewrite(const Graph& before, const Graph& after);

}  // namespace misfold

#endif  // MISFOLD_GEN_FEEDBACK_H_
