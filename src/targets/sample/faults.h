// Planted faults: bugs that a real compiler could have.

#ifndef MISFOLD_TARGETS_SAMPLE_FAULTS_H_
#define MISFOLD_TARGETS_SAMPLE_FAULTS_H_

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "targets/sample/rules.h"

namespace misfold::sample {

struct Fault {
  absl::string_view name;
  // The stage that has the bug.
  absl::string_view stage;
  absl::string_view summary;
  // The safeguard that it switches off.
  bool Rules::*rule;
};

absl::Span<const Fault> Faults();

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_FAULTS_H_
