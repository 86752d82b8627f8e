// The conditions that a reduced case needs in order to fail, found by changing
// one thing at a time.

#ifndef MISFOLD_REDUCE_CONDITIONS_H_
#define MISFOLD_REDUCE_CONDITIONS_H_

#include <map>
#include <string>
#include <vector>

#include "reduce/specimen.h"

namespace misfold {

// An operand that has to be a constant.
struct NeededConstant {
  NodeId user;
  int operand;
  bool must_be_zero;
};

absl::StatusOr<std::vector<NeededConstant>> FindNeededConstants(
    Target& target, const Specimen& specimen);

struct Conditions {
  std::vector<std::string> needs;
  std::vector<std::string> does_not_need;
  // Whether it shows under each of the target's presets.
  std::map<std::string, bool> presets;
};

absl::StatusOr<Conditions> FindConditions(Target& target,
                                          const Specimen& specimen);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_CONDITIONS_H_
