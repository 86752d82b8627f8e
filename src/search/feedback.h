// Feedback for the fuzzer: which kind of rewrite an optimizer made. It is found
// by comparing the graphs before and after, so it needs no instrumentation.

#ifndef MISFOLD_SEARCH_FEEDBACK_H_
#define MISFOLD_SEARCH_FEEDBACK_H_

#include <optional>
#include <string>

#include "ir/graph.h"

namespace misfold {

struct Feature {
  // A hash of the ops that were rewritten.
  uint64_t site;
  // A hash of those ops and of what they became.
  uint64_t rewrite;
  // Whether two ops merged. Those rewrites have the most conditions to get
  // wrong.
  bool merges;
};

// The kind of rewrite that leads from `before` to `after`: which op was
// removed, together with which of its producers, and which ops were added.
// Nothing if too much changed to tell.
std::optional<Feature> RewriteFeature(const Graph& before,
                                      const Graph& rewritten);

// The ops that were removed and added, as "pad, reduce-window =>
// reduce-window".
std::string DescribeRewrite(const Graph& before, const Graph& rewritten);

}  // namespace misfold

#endif  // MISFOLD_SEARCH_FEEDBACK_H_
