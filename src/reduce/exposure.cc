#include "reduce/exposure.h"

#include "check/thorough.h"
#include "support/status.h"
#include "targets/options.h"
#include "targets/sampled_execution.h"

namespace misfold {
namespace {

constexpr std::array<absl::string_view, 3> kExposureNames = {
    "default", "option", "pass alone"};

// Planted faults are part of the product, and no setting of it.
Options FaultsAmong(Options options) {
  std::erase_if(options,
                [](const auto& entry) { return entry.first != kFaultsOption; });
  return options;
}

// A later pass may undo the damage, so only the last result is judged.
absl::StatusOr<bool> FailsAtTheEnd(Target& target, const Graph& graph,
                                   Options options, const Verdict& failure) {
  Request request = {
      .graph = &graph,
      .options = WithoutDefaults(target.info(), std::move(options)),
      .trace = true};
  if (NeedsInputs(target.info(), request.options))
    request.inputs = {failure.inputs};
  MISFOLD_ASSIGN_OR_RETURN(std::vector<Answer> answers,
                           target.Run({&request, 1}));
  std::vector<Stage>& stages = answers[0].stages;
  std::erase_if(stages, [](const Stage& stage) {
    return !stage.graph && stage.outputs.empty();
  });
  if (!stages.empty()) stages.erase(stages.begin(), stages.end() - 1);
  const Kind kind = JudgeWithoutPlace(graph, answers[0], {failure.inputs}).kind;
  return Fails(kind, /*strict=*/kind == failure.kind);
}

}  // namespace

absl::Status FindExposure(Target& target, const Graph& graph,
                          const Options& options, const Verdict& verdict,
                          Conditions& conditions) {
  if (IsSlowToRepeat(verdict)) return absl::OkStatus();
  if (SamplesExecution(target.info()) &&
      ListedIn(options, target.info().executes_with) == SplitList("false")) {
    conditions.exposure = Exposure::kPassAlone;
    return absl::OkStatus();
  }
  const Options faults = FaultsAmong(options);
  Options settings = options;
  // A target that samples execution lists the passes that its users opt in to,
  // and leaves it to the preset whether to execute.
  settings.erase(SamplesExecution(target.info()) ? target.info().executes_with
                                                 : std::string(kPassesOption));
  // Without presets, the target's defaults are its one pipeline.
  std::map<std::string, Options> pipelines = target.info().presets;
  if (pipelines.empty()) pipelines[""];
  Exposure exposure = Exposure::kPassAlone;
  for (const auto& [name, preset] : pipelines) {
    const auto fails_with = [&, &preset = preset](Options own) {
      own.insert(preset.begin(), preset.end());
      return FailsAtTheEnd(target, graph, std::move(own), verdict);
    };
    // The reducer has found that such a target needs the settings, so a failure
    // without them would be another defect.
    if (!SamplesExecution(target.info()) || settings == faults) {
      MISFOLD_ASSIGN_OR_RETURN(const bool shows, fails_with(faults));
      if (!name.empty()) conditions.presets[name] = shows;
      if (shows) exposure = Exposure::kDefault;
    }
    if (exposure != Exposure::kPassAlone || settings == faults) continue;
    MISFOLD_ASSIGN_OR_RETURN(const bool shows_if_set, fails_with(settings));
    if (shows_if_set) exposure = Exposure::kOption;
  }
  // A crash from damaged memory may not repeat, but it was met with the
  // defaults.
  if (verdict.kind == Kind::kCrash && target.info().presets.empty() &&
      options == faults)
    exposure = Exposure::kDefault;
  conditions.exposure = exposure;
  return absl::OkStatus();
}

Exposure ExposureOf(const Conditions& conditions, const Options& options) {
  if (conditions.exposure) return *conditions.exposure;
  if (options.contains(std::string(kPassesOption))) return Exposure::kPassAlone;
  const bool needs_option = options != FaultsAmong(options);
  const bool shows_by_default =
      conditions.presets.empty()
          ? !needs_option
          : absl::c_any_of(conditions.presets,
                           [](const auto& preset) { return preset.second; });
  if (shows_by_default) return Exposure::kDefault;
  return needs_option ? Exposure::kOption : Exposure::kPassAlone;
}

absl::string_view ExposureName(Exposure exposure) {
  return kExposureNames[static_cast<int>(exposure)];
}

std::optional<Exposure> ExposureNamed(absl::string_view name) {
  const auto* found = absl::c_find(kExposureNames, name);
  if (found == kExposureNames.end()) return std::nullopt;
  return static_cast<Exposure>(found - kExposureNames.begin());
}

}  // namespace misfold
