// Installs real optimizers in the user's cache folder.

#ifndef MISFOLD_TARGETS_INSTALL_H_
#define MISFOLD_TARGETS_INSTALL_H_

#include "support/cache_folder.h"
#include "support/process.h"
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

// A target that `misfold setup` can install.
struct Installable {
  absl::string_view name;
  absl::string_view summary;
  // The folder of its worker below src/, with setup.sh in it.
  absl::string_view folder;
  // The setting by which a user brings their own copy of the optimizer.
  absl::string_view own_copy;
  // For a worker in Python: its script, and the packages beside the target's
  // own.
  absl::string_view script;
  absl::string_view packages;
};

absl::Span<const Installable> Installables();
const Installable* FindInstallable(absl::string_view name);

// The versions that are ready to run, newest first.
std::vector<std::string> InstalledVersions(const Installable& target);

// Downloads and builds, printing progress. Returns the target's label.
absl::StatusOr<std::string> Install(const Installable& target,
                                    const TargetSpec& spec);

// As Install, and then tries `start` with the label. If an earlier install does
// not start, its worker is rebuilt. If that does not help, it is downloaded
// again.
absl::StatusOr<std::string> InstallOrRepair(
    const Installable& target, const TargetSpec& spec,
    const std::function<absl::Status(const std::string& label)>& start,
    const std::function<void(const std::string&)>& notify);

// The command that starts the worker, or an error with the `setup` line to run.
absl::StatusOr<Arguments> WorkerCommand(const Installable& target,
                                        const TargetSpec& spec);

// Puts the sources of the target's worker into the cache, and returns their
// folder.
absl::StatusOr<Path> UnpackSources(const Installable& target);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_INSTALL_H_
