// Planted faults: bugs that a real compiler could have.

#ifndef MISFOLD_TARGETS_SAMPLE_FAULTS_H_
#define MISFOLD_TARGETS_SAMPLE_FAULTS_H_

#include "targets/sample/rules.h"

namespace misfold::sample {

struct Fault {
  absl::string_view name;
  // The stage that has the bug.
  absl::string_view stage;
  absl::string_view summary;
  void (*plant)(Rules&);
};

absl::Span<const Fault> Faults();

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_FAULTS_H_
