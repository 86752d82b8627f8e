// A summary of how a target rewrote one graph. It is used to tell whether the
// same rewrite fires on a similar graph.

#ifndef MISFOLD_TRIAGE_EFFECT_H_
#define MISFOLD_TRIAGE_EFFECT_H_

#include <set>
#include <string>

#include "oracle/verdict.h"

namespace misfold {

class Effect {
 public:
  // If several rules fired, a non-empty `rule` says which one to follow.
  Effect(const Graph& graph, const Answer& answer, std::string rule);

  // Whether the target rewrote the graph at all. Returning an equal graph does
  // not count.
  bool exists() const { return exists_; }
  // Whether the same rewrite fired on `other`.
  bool Repeats(const Graph& other, const Answer& answer) const;

 private:
  bool exists_;
  std::string rule_;
  // The ops that only the rewritten graph has, and how many ops the rewrite
  // saved.
  std::set<absl::string_view> new_ops_;
  int saved_ops_ = 0;
};

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_EFFECT_H_
