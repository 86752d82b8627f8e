// What a target did to one graph, to tell whether it does the same to another.

#ifndef MISFOLD_CAMPAIGN_EFFECT_H_
#define MISFOLD_CAMPAIGN_EFFECT_H_

#include <set>
#include <string>

#include "oracle/verdict.h"

namespace misfold {

class Effect {
 public:
  // `rule`, if not empty, is the one among those that fired that matters.
  Effect(const Graph& graph, const Answer& answer, std::string rule);

  // Whether the target rewrote the graph at all. Writing it anew is no rewrite.
  bool exists() const { return exists_; }
  // Whether the same rewrite fired on `other`.
  bool Repeats(const Graph& other, const Answer& answer) const;

 private:
  bool exists_;
  std::string rule_;
  // The ops that only the rewritten graph has, and how many fewer it has.
  std::set<absl::string_view> new_ops_;
  int saved_ops_ = 0;
};

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_EFFECT_H_
