// Runs a stored finding again.

#ifndef MISFOLD_CAMPAIGN_REPLAY_H_
#define MISFOLD_CAMPAIGN_REPLAY_H_

#include "findings/finding.h"

namespace misfold {

enum class Standing { kStillFails, kFixed, kNotJudged };

struct Replayed {
  Standing standing;
  Verdict verdict;
};

// `overrides` are the user's options, which take the place of the finding's
// own. With `strict`, every kind of difference is a failure; a finding that is
// of a lesser kind always counts that kind as one.
absl::StatusOr<Replayed> Replay(Target& target, const Finding& finding,
                                const Options& overrides, bool strict);

// A case's options that this target has, and then the user's.
Options OptionsFor(const TargetInfo& target, Options stored,
                   const Options& overrides);

}  // namespace misfold

#endif  // MISFOLD_CAMPAIGN_REPLAY_H_
