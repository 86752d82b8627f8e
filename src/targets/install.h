// Installs real optimizers in the user's cache folder.

#ifndef MISFOLD_TARGETS_INSTALL_H_
#define MISFOLD_TARGETS_INSTALL_H_

#include "support/cache_folder.h"
#include "support/process.h"
#include "targets/product.h"
#include "targets/registry.h"

namespace misfold {

// The versions that are ready to run, newest first.
std::vector<std::string> InstalledVersions(const ProductInfo& target);

// Downloads and builds, printing progress. Returns the target's label.
absl::StatusOr<std::string> Install(const ProductInfo& target,
                                    const TargetSpec& spec);

// As Install, and then tries `start` with the label. If an earlier install does
// not start, its worker is rebuilt. If that does not help, it is downloaded
// again.
absl::StatusOr<std::string> InstallOrRepair(
    const ProductInfo& target, const TargetSpec& spec,
    const std::function<absl::Status(const std::string& label)>& start,
    const std::function<void(const std::string&)>& notify);

// The command that starts the worker, or an error with the `setup` line to run.
absl::StatusOr<Arguments> WorkerCommand(const ProductInfo& target,
                                        const TargetSpec& spec);

// Puts the sources of the target's worker side by side into a folder of the
// cache, and returns that.
absl::StatusOr<Path> UnpackSources(const ProductInfo& target);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_INSTALL_H_
