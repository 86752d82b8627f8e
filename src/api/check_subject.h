// Reads a user's case, opens its target, and judges what that does to it.

#ifndef MISFOLD_API_CHECK_SUBJECT_H_
#define MISFOLD_API_CHECK_SUBJECT_H_

#include "api/sized_case.h"

namespace misfold {

struct CheckedSubject {
  OpenedTarget opened;
  Options options;
  JudgedCase judged;
};

absl::StatusOr<CheckedSubject> CheckSubject(const Subject& subject,
                                            const TargetChoice& choice,
                                            SessionObserver& observer);

}  // namespace misfold

#endif  // MISFOLD_API_CHECK_SUBJECT_H_
