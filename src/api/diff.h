// Judges graphs against each other, with no target.

#ifndef MISFOLD_API_DIFF_H_
#define MISFOLD_API_DIFF_H_

#include "api/sized_case.h"

namespace misfold {

absl::StatusOr<JudgedCase> JudgeRewrite(const Subject& before,
                                        const GraphSource& after,
                                        const TargetChoice& choice,
                                        SessionObserver& observer);

// Judges each pass of a compiler's dump, up to the first that is wrong.
absl::StatusOr<JudgedCase> JudgeDump(const Subject& dump,
                                     SessionObserver& observer);

}  // namespace misfold

#endif  // MISFOLD_API_DIFF_H_
