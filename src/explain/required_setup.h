// What a user of an optimizer has to do to meet one of its defects.

#ifndef MISFOLD_EXPLAIN_REQUIRED_SETUP_H_
#define MISFOLD_EXPLAIN_REQUIRED_SETUP_H_

#include "explain/conditions.h"

namespace misfold {

// Runs a case that failed with `verdict` to the target's last stage, as each of
// its pipelines would. Sets `presets` and `required_setup`.
absl::Status FindRequiredSetup(Target& target, const Graph& graph,
                               const Options& options, const Verdict& verdict,
                               Conditions& conditions);

// What was found, or else what the options suggest.
RequiredSetup RequiredSetupOf(const Conditions& conditions,
                              const Options& options);

// "default", "option" or "pass alone".
absl::string_view RequiredSetupName(RequiredSetup required_setup);
std::optional<RequiredSetup> RequiredSetupNamed(absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_EXPLAIN_REQUIRED_SETUP_H_
