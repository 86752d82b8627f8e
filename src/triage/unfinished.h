// Failing cases whose reduction was interrupted. A half-reduced graph would get
// an id that no other run finds again. So these cases wait in OUT/unfinished,
// apart from the findings, for the next campaign in that folder.

#ifndef MISFOLD_TRIAGE_UNFINISHED_H_
#define MISFOLD_TRIAGE_UNFINISHED_H_

#include "triage/investigator.h"

namespace misfold {

Path UnfinishedFolder(const Path& out);

// Returns the case's own folder.
absl::StatusOr<Path> KeepUnfinished(const Path& out, const TargetInfo& target,
                                    const CheckedCase& checked);

// Turns the cases in `out` into findings or hits, and returns how many are left
// because the investigator had to stop again. A case that this target cannot
// judge stays, with a warning.
absl::StatusOr<int64_t> FinishUnfinished(const Path& out, Target& target,
                                         const Options& given,
                                         Investigator& investigator,
                                         const Warn& warn);

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_UNFINISHED_H_
