#include "dialects/hlo/exports/exports.h"

#include "absl/strings/match.h"
#include "dialects/mlir/stablehlo/writer.h"
#include "targets/options.h"

namespace misfold {

std::string PipelineCaveat(const Finding& finding) {
  const absl::string_view target = finding.target;
  if (!target.empty() && !absl::StartsWith(target, "xla") &&
      !absl::StartsWith(target, "jax"))
    return absl::StrCat("This was found in ", target,
                        ", so XLA may not show it.");
  if (absl::StartsWith(target, "jax") &&
      finding.conditions.required_setup == RequiredSetup::kPassAlone)
    return "Later passes hide the bug on this graph; use --format gtest.";
  const auto cpu = finding.conditions.presets.find("cpu");
  const bool shows_on_cpu = cpu == finding.conditions.presets.end()
                                ? finding.options.empty()
                                : cpu->second;
  const bool picks_passes =
      finding.options.contains(std::string(kPassesOption));
  if (shows_on_cpu && (!picks_passes || finding.conditions.required_setup ==
                                            RequiredSetup::kDefault))
    return "";
  if (finding.options.empty())
    return "The bug does not show in XLA's CPU pipeline, which JAX runs; use "
           "--format gtest.";
  return absl::StrCat(
      "The bug needs ", OptionsText(finding.options),
      ", which JAX cannot set and XLA's pipeline may not; use --format gtest.");
}

absl::StatusOr<Exported> ExportStableHlo(const Reproducer& reproducer) {
  const std::string module = stablehlo::ModuleOf(reproducer.graph);
  const std::string caveat = PipelineCaveat(reproducer.finding);
  return Exported{reproducer.Comment("//", {caveat}) + module, caveat};
}

}  // namespace misfold
