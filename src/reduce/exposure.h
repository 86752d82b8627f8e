// What a user of an optimizer has to do to meet one of its defects.

#ifndef MISFOLD_REDUCE_EXPOSURE_H_
#define MISFOLD_REDUCE_EXPOSURE_H_

#include "reduce/conditions.h"

namespace misfold {

// Runs a case that failed with `verdict` to the target's last stage, as each of
// its pipelines would. Sets `presets` and `exposure`.
absl::Status FindExposure(Target& target, const Graph& graph,
                          const Options& options, const Verdict& verdict,
                          Conditions& conditions);

// What was found, or else what the options suggest.
Exposure ExposureOf(const Conditions& conditions, const Options& options);

// "default", "option" or "pass alone".
absl::string_view ExposureName(Exposure exposure);
std::optional<Exposure> ExposureNamed(absl::string_view name);

}  // namespace misfold

#endif  // MISFOLD_REDUCE_EXPOSURE_H_
