// Compares misfold's reference with a run that is not optimized. Where the two
// disagree, misfold has misread the graph, and no verdict on it can be trusted.

#ifndef MISFOLD_API_REFERENCE_CHECK_H_
#define MISFOLD_API_REFERENCE_CHECK_H_

#include "api/sized_case.h"

namespace misfold {

// Check, and `skipped` if the target's run with TargetInfo::unoptimized shows
// that the reference is wrong.
absl::StatusOr<Outcome> CheckWithSoundReference(Target& target,
                                                const SizedCase& sized,
                                                const Options& options);

// For a comparison that the target has no part in: the outcome that stands in
// its place, if the unoptimized run disagrees with the reference.
absl::StatusOr<std::optional<Outcome>> DoubtsOfReference(
    Target& target, const SizedCase& sized);

}  // namespace misfold

#endif  // MISFOLD_API_REFERENCE_CHECK_H_
