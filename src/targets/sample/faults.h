// Planted bugs: slips that a real compiler could make.

#ifndef MISFOLD_TARGETS_SAMPLE_FAULTS_H_
#define MISFOLD_TARGETS_SAMPLE_FAULTS_H_

#include "targets/sample/rules.h"

namespace misfold::sample {

struct Fault {
  absl::string_view name;
  // Where the slip is made.
  absl::string_view stage;
  absl::string_view summary;
  void (*plant)(Rules&);
};

absl::Span<const Fault> Faults();

}  // namespace misfold::sample

#endif  // MISFOLD_TARGETS_SAMPLE_FAULTS_H_
