// Reads a user's case, opens its target, and judges what that does to it.

#ifndef MISFOLD_API_CHECK_SUBJECT_H_
#define MISFOLD_API_CHECK_SUBJECT_H_

#include "api/trial.h"

namespace misfold {

struct CheckedCase {
  OpenedTarget opened;
  Options options;
  JudgedCase judged;
};

absl::StatusOr<CheckedCase> CheckSubject(const Subject& subject,
                                         const TargetChoice& choice,
                                         SessionObserver& observer);

}  // namespace misfold

#endif  // MISFOLD_API_CHECK_SUBJECT_H_
