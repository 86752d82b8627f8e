// Checking and varying a target's options.

#ifndef MISFOLD_TARGETS_OPTIONS_H_
#define MISFOLD_TARGETS_OPTIONS_H_

#include "support/random.h"
#include "targets/target.h"

namespace misfold {

// The option that names the passes to run, in order.
inline constexpr char kPassesOption[] = "passes";
// The option that says on how many devices a campaign runs its graphs.
inline constexpr char kDevicesOption[] = "devices";
// The option that switches planted bugs on.
inline constexpr char kFaultsOption[] = "faults";

const OptionInfo* FindOption(const TargetInfo& target, absl::string_view name);
std::vector<std::string> SplitList(absl::string_view list);
// The members of a list option; empty if it is not set.
std::vector<std::string> ListedIn(const Options& options,
                                  absl::string_view name);

// Refuses unknown options and list members, and expands the member "all".
absl::StatusOr<Options> CheckOptions(const TargetInfo& target, Options options);

// `options` without those that the target lacks or has by default.
Options WithoutDefaults(const TargetInfo& target, Options options);

// A file may come from anyone, and an option can reach a tool's command line.
// So this refuses a stored value that the target does not declare, unless the
// user has `given` that option.
absl::Status CheckStoredOptions(const TargetInfo& target, const Options& stored,
                                const Options& given);

// `fixed`, and random values for some of the other options.
Options VaryOptions(const TargetInfo& target, const Options& fixed,
                    Random& random);

// "a=1 b=2".
std::string OptionsText(const Options& options);
Options OptionsOfText(absl::string_view text);

}  // namespace misfold

#endif  // MISFOLD_TARGETS_OPTIONS_H_
