// Opens a target by its name.

#ifndef MISFOLD_TARGETS_REGISTRY_H_
#define MISFOLD_TARGETS_REGISTRY_H_

#include "targets/target.h"

namespace misfold {

// NAME[@VERSION], and what --set says.
struct TargetSpec {
  static TargetSpec Parse(absl::string_view label, Options settings = {});
  std::string label() const {
    return version.empty() ? name : name + "@" + version;
  }

  std::string name;
  std::string version;
  Options settings;
};

struct OpenedTarget {
  std::unique_ptr<Target> target;
  // What --set said of the target's options. Campaigns do not vary these.
  Options options;
};

// Fails with Unavailable if the target cannot start, and with InvalidArgument
// for a wrong name or option. Returns Cancelled if `stop` asks for that while
// the target starts. The target keeps polling `stop` afterwards.
absl::StatusOr<OpenedTarget> OpenTarget(const TargetSpec& spec,
                                        const StopCheck& stop = NeverStop);

// Installs the target if it needs that, and repairs an install that does not
// start. Returns its label.
absl::StatusOr<std::string> SetUpTarget(
    const TargetSpec& spec,
    const std::function<void(const std::string&)>& notify);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_REGISTRY_H_
