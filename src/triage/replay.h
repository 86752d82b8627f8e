// Runs a stored finding again.

#ifndef MISFOLD_TRIAGE_REPLAY_H_
#define MISFOLD_TRIAGE_REPLAY_H_

#include "findings/finding.h"

namespace misfold {

enum class Standing { kStillFails, kFixed, kNotJudged };

struct Replayed {
  Standing standing;
  Verdict verdict;
};

// `overrides` are the user's options, which replace the finding's own. With
// `strict`, every kind of difference is a failure; without it, `overflow` or
// `float-special` is a failure only for a finding of that kind.
absl::StatusOr<Replayed> Replay(Target& target, const Finding& finding,
                                const Options& overrides, bool strict);

// The stored options that this target supports, overridden by the user's.
// An error if the target does not declare a stored value that stays.
absl::StatusOr<Options> OptionsFor(const TargetInfo& target, Options stored,
                                   const Options& overrides);

// Those of the `given` options that `stored` has too, with the same value.
Options Repeated(Options given, const Options& stored);

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_REPLAY_H_
