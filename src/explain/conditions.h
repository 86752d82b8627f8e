// The conditions that a reduced case needs in order to fail, found by changing
// one thing at a time.

#ifndef MISFOLD_EXPLAIN_CONDITIONS_H_
#define MISFOLD_EXPLAIN_CONDITIONS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "check/checked_case.h"

namespace misfold {

// An operand that has to be a constant.
struct NeededConstant {
  NodeId user;
  int operand;
  bool must_be_zero;
};

absl::StatusOr<std::vector<NeededConstant>> FindNeededConstants(
    Target& target, const CheckedCase& checked);

// What a user has to do to meet a defect, from the least to the most.
enum class RequiredSetup {
  // Nothing: it shows end to end with the product's default settings.
  kDefault,
  kOption,
  // Run the pass without the others that a real pipeline has.
  kPassAlone
};

struct Conditions {
  std::vector<std::string> needs;
  std::vector<std::string> does_not_need;
  // Whether it shows under each of the target's presets.
  std::map<std::string, bool> presets;
  // Not set if it was not measured (explain/required_setup.h).
  std::optional<RequiredSetup> required_setup;
};

absl::StatusOr<Conditions> FindConditions(Target& target,
                                          const CheckedCase& checked);

}  // namespace misfold

#endif  // MISFOLD_EXPLAIN_CONDITIONS_H_
