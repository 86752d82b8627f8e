// Finds known defects in a failing case, without reducing it.

#ifndef MISFOLD_TRIAGE_RECOGNIZER_H_
#define MISFOLD_TRIAGE_RECOGNIZER_H_

#include "reduce/cut.h"
#include "triage/defect_index.h"

namespace misfold {

// Whether a defect with the symptom `cause` could show as `effect`.
bool CanCause(const Symptom& cause, const Symptom& effect);

// A known defect that is in a case.
struct Recognition {
  // Set if the graph still fails with that defect's ops cut out.
  std::optional<CheckedCase> rest;
};

// Nothing if the defect is not there. `fails` says which cases count as
// failing.
absl::StatusOr<std::optional<Recognition>> Recognize(
    Target& target, const CheckedCase& checked,
    const DefectIndex::Signature& known,
    absl::FunctionRef<bool(const CheckedCase&)> fails);

}  // namespace misfold

#endif  // MISFOLD_TRIAGE_RECOGNIZER_H_
